from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from triage.accounts.keys import issue_key, revoke_keys
from triage.accounts.models import ApiKey
from triage.admin.base import show_once
from triage.admin.membership import MemberAdmin


@admin.register(ApiKey)
class ApiKeyAdmin(MemberAdmin[ApiKey]):
    introduction = "Other programs send and read tickets with these. Each is shown only once."
    fields = ["name", "role", "departments", "can_review"]
    list_display = ["name", "prefix", "role", "created_at", "revoked_at"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["name"] if obj else []  # The name ties the key to the tickets it sent.

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            show_once(request, "Copy this key now.", issue_key(obj))

    @admin.action(description="Revoke the selected keys")
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        messages.success(request, f"Keys revoked: {revoke_keys(keys)}.")
