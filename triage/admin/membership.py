from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from triage.admin.base import CHECKLIST, M, RecordAdmin, some_of
from triage.criteria.models import Department


class DepartmentsForm(forms.ModelForm[Any]):
    """Membership is stored on the department, so a model form does not offer it by itself."""

    departments = forms.ModelMultipleChoiceField(
        Department.objects.open(),
        required=False,
        widget=CHECKLIST,
        help_text="An agent sees the tickets of these departments.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["departments"] = list(self.instance.departments.all())

    def save_departments(self) -> None:
        # Retired departments are not on the form, and their members keep sight of old tickets.
        retired = self.instance.departments.filter(is_retired=True)
        self.instance.departments.set([*self.cleaned_data["departments"], *retired])


class MemberAdmin(RecordAdmin[M]):
    """For people, invitations and keys, which all belong to departments."""

    form: Any = DepartmentsForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).prefetch_related("departments")

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.save_departments()

    @admin.display(description="departments")
    def works_in(self, member: Any) -> str:
        return some_of([each.name for each in member.departments.all() if not each.is_retired])
