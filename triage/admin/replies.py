from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import Truncator

from triage.admin.base import RecordAdmin
from triage.replies.models import SavedReply


@admin.register(SavedReply)
class SavedReplyAdmin(RecordAdmin[SavedReply]):
    introduction = "Agents insert these into a reply on a ticket's page, and can edit them there."
    list_display = ["title", "text"]

    def has_delete_permission(self, request: HttpRequest, obj: SavedReply | None = None) -> bool:
        return True  # A reply keeps its own copy of the text.

    def text(self, saved: SavedReply) -> str:
        return Truncator(saved.body).chars(100)
