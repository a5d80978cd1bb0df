from typing import Any

from django import forms

from triage.criteria.models import Department


class DepartmentsForm(forms.ModelForm[Any]):
    """Membership is stored on the department, so a model form does not offer it by itself."""

    departments = forms.ModelMultipleChoiceField(
        Department.objects.open(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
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
