from typing import Any

from axes.utils import reset
from django.contrib import messages
from django.contrib.admin import action, display
from django.contrib.auth import admin, forms
from django.db.models import QuerySet
from django.http import HttpRequest

from triage.accounts.models import User
from triage.admin.departments import DepartmentsForm

RIGHTS: Any = ("Rights", {"fields": ["role", "departments", "can_review", "is_active"]})


class NewUserForm(DepartmentsForm, forms.BaseUserCreationForm[User]):
    pass


class UserForm(DepartmentsForm, forms.UserChangeForm[User]):
    class Meta:
        model = User
        fields = ["username"]


class UserAdmin(admin.UserAdmin[Any]):
    form = UserForm
    add_form = NewUserForm
    fieldsets = [(None, {"fields": ["username", "password", "name", "email"]}), RIGHTS]
    add_fieldsets = [
        (None, {"fields": ["username", "password1", "password2", "name", "email"]}),
        RIGHTS,
    ]
    list_display = ["username", "name", "role", "works_in", "can_review", "is_active"]
    list_filter = ["role", "is_active"]
    search_fields = ["username", "name", "email"]
    filter_horizontal = []
    actions = ["unlock"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("departments")

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Nobody can take away their own rights, so an admin always remains.
        return ["role", "is_active"] if obj == request.user else []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.save_departments()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # Deactivating keeps the person's place in tickets' history.

    @display(description="departments")
    def works_in(self, user: User) -> str:
        return ", ".join(department.name for department in user.departments.all())

    @action(description="Let the selected users try to sign in again")
    def unlock(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            reset(username=user.username)
        messages.success(request, "They can sign in again.")
