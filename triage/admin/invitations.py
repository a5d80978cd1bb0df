from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from triage.accounts.links import INVITATION_LASTS, invite, revoke_invitation, working
from triage.accounts.models import Invitation
from triage.admin.base import link_to, show_once
from triage.admin.membership import MemberAdmin


@admin.register(Invitation)
class InvitationAdmin(MemberAdmin[Invitation]):
    introduction = "Links that nobody has used yet. If one is lost, revoke it and invite again."
    change_form_template = "admin/invite.html"
    fields = ["invitee", "role", "departments", "can_review"]
    list_display = ["invitee", "role", "works_in", "made_by", "expires_at", "manage"]
    list_display_links = None
    list_select_related = ["made_by"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return working(super().get_queryset(request))

    def get_urls(self) -> list[URLPattern]:
        return [self.button_route("revoke", self.revoke), *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", _: Any = None) -> HttpResponse:
        return super().add_view(request, form_url, {"title": "Invite a colleague"})

    def change_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        return redirect(self.url("changelist"))  # The list shows all that there is.

    def save_model(self, request: Any, obj: Invitation, form: Any, change: bool) -> None:
        link = link_to(request, "join", invite(invitation=obj, by=request.user))
        advice = f"Send {obj.invitee} this link. It works once, for {INVITATION_LASTS.days} days."
        show_once(request, advice, link)

    def response_add(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        return redirect(self.url("changelist"))

    @admin.display(description="actions")
    def manage(self, invitation: Invitation) -> str:
        return self.button(invitation, "revoke", "Revoke")

    def revoke(self, request: HttpRequest, invitation: Invitation) -> None:
        revoke_invitation(invitation=invitation)
        messages.success(request, f"The link for {invitation.invitee} no longer works.")
