from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from triage.accounts.models import User
from triage.admin.base import CHECKLIST, RecordAdmin, some_of
from triage.criteria.models import Assignment, Department


class DepartmentForm(forms.ModelForm[Department]):
    members = forms.ModelMultipleChoiceField(
        User.objects.none(),
        required=False,
        widget=CHECKLIST,
        help_text="Members see the department's tickets, and can be given them.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        people = User.objects.filter(Q(is_active=True) | Q(departments=self.instance)).distinct()
        self.fields["members"].queryset = people  # type: ignore[attr-defined]


@admin.register(Department)
class DepartmentAdmin(RecordAdmin[Department]):
    introduction = (
        "Who works in each department, and how its tickets reach them. "
        "Departments are added, renamed and retired under Criteria."
    )
    form = DepartmentForm
    fields = ["name", "key", "assignment", "capacity", "members"]
    readonly_fields = ["name", "key"]
    radio_fields = {"assignment": admin.VERTICAL}
    list_display = ["name", "people", "assignment", "limit"]
    search_fields = ["name", "key"]
    actions = ["assign_to_least_loaded", "assign_by_hand"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Department]:
        return Department.objects.open().prefetch_related("members")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Assignment"})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Department, form: Any, change: bool) -> None:
        obj.save(update_fields=["assignment", "capacity"])  # The rest is publishing's.

    @admin.display(description="members", empty_value="Nobody yet")
    def people(self, department: Department) -> str:
        active = (user for user in department.members.all() if user.is_active)
        return some_of([f"{user} (away)" if user.is_away else str(user) for user in active])

    @admin.display(description="capacity")
    def limit(self, department: Department) -> int | None:
        return department.capacity if department.assignment == Assignment.LEAST_LOADED else None

    @admin.action(description="Assign their tickets to the least loaded member")
    def assign_to_least_loaded(self, request: HttpRequest, chosen: QuerySet[Department]) -> None:
        changed = chosen.update(assignment=Assignment.LEAST_LOADED)
        messages.success(request, f"Departments that now assign by load: {changed}.")

    @admin.action(description="Assign their tickets by hand")
    def assign_by_hand(self, request: HttpRequest, chosen: QuerySet[Department]) -> None:
        changed = chosen.update(assignment=Assignment.BY_HAND)
        messages.success(request, f"Departments that now assign by hand: {changed}.")
