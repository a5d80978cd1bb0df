from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from triage.accounts.keys import issue_key, revoke_keys
from triage.accounts.models import ApiKey
from triage.admin.departments import DepartmentsForm


class ApiKeyAdmin(admin.ModelAdmin[ApiKey]):
    form = DepartmentsForm
    fields = ["name", "role", "departments", "can_review"]
    list_display = ["name", "prefix", "role", "created_at", "revoked_at"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["name"] if obj else []  # The name ties the key to the tickets it sent.

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            messages.warning(request, f"Copy this key now. It is not shown again: {issue_key(obj)}")

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.save_departments()

    def has_delete_permission(self, request: HttpRequest, obj: ApiKey | None = None) -> bool:
        return False

    @admin.action(description="Revoke the selected keys")
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        messages.success(request, f"Keys revoked: {revoke_keys(keys)}.")
