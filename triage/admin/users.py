from typing import Any

from django.contrib.auth import admin, forms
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
    list_display = ["username", "name", "role", "can_review", "is_active"]
    list_filter = ["role", "is_active"]
    search_fields = ["username", "name", "email"]
    filter_horizontal = []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.save_departments()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # Deactivating keeps the person's place in tickets' history.
