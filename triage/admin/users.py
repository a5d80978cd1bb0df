from datetime import timedelta
from typing import Any

from axes.utils import reset
from django.contrib import messages
from django.contrib.admin import action, display, register
from django.contrib.auth import admin, forms
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils.html import format_html

from triage.accounts.links import PASSWORD_LINK_LASTS, issue_password_link, working
from triage.accounts.models import Invitation, User
from triage.accounts.people import lock_rights, reactivate_user
from triage.admin.base import link_to, show_once
from triage.admin.membership import DepartmentsForm, MemberAdmin
from triage.errors import Forbidden
from triage.routing.actions.leaving import deactivate_user
from triage.routing.assigning import set_away
from triage.web.access import PageRequest

RIGHTS: Any = ("Rights", {"fields": ["role", "departments", "can_review"]})


class NewUserForm(DepartmentsForm, forms.BaseUserCreationForm[User]):
    pass


@register(User)
class UserAdmin(MemberAdmin[User], admin.UserAdmin[Any]):
    introduction = "Agents see their departments' tickets. Admins see all, and set the desk up."
    change_list_template = "admin/people.html"
    add_form = NewUserForm
    fieldsets = [(None, {"fields": ["username", "name", "email", "is_away"]}), RIGHTS]
    add_fieldsets = [
        (None, {"fields": ["username", "password1", "password2", "name", "email"]}),
        RIGHTS,
    ]
    list_display = ["username", "name", "role", "works_in", "can_review", "status"]
    list_filter = []
    ordering = ["-is_active", "username"]
    search_fields = ["username", "name", "email"]
    filter_horizontal = []
    actions = ["unlock"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_sample=False)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("leaving", self.ask_to_deactivate),
            self.button_route("deactivate", self.deactivate),
            self.button_route("reactivate", self.reactivate),
            self.button_route("reset", self.reset_password),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        invited = working(Invitation.objects.all()).count()
        return super().changelist_view(request, {"invited": invited})

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @display(description="actions")
        def manage(user: User) -> str:
            return "" if user == request.user else self._actions_on(user)

        return [*self.list_display, manage]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Nobody can take away their own rights, so an admin always remains.
        return ["role"] if obj == request.user else []

    def save_model(self, request: Any, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.save()
            return
        try:
            lock_rights(user=obj, by=request.user)
        except Forbidden as refusal:
            raise PermissionDenied(refusal) from None
        if "is_away" in form.changed_data:
            released = set_away(user=obj, is_away=obj.is_away, by=request.user)
            if released:
                messages.success(request, f"Open tickets released: {released:,}.")
        obj.save(update_fields=set(form.changed_data) - {"departments"})

    @display
    def status(self, user: User) -> str:
        return "Deactivated" if not user.is_active else "Away" if user.is_away else "Active"

    def _actions_on(self, user: User) -> str:
        if not user.is_active:
            return self.button(user, "reactivate", "Reactivate")
        return format_html(
            "{} {}",
            self.button(user, "reset", "Reset password"),
            self.link(user, self.url("leaving", user.pk), "Deactivate"),
        )

    def reset_password(self, request: PageRequest, user: User) -> None:
        link = link_to(request, "reset-password", issue_password_link(user=user, by=request.user))
        hours = PASSWORD_LINK_LASTS // timedelta(hours=1)
        show_once(request, f"Send {user} this link. It works once, for {hours} hours.", link)

    def ask_to_deactivate(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = get_object_or_404(self.get_queryset(request), pk=pk)
        return self.page(request, "admin/deactivate.html", f"Deactivate {user}?", person=user)

    def deactivate(self, request: PageRequest, user: User) -> None:
        released = deactivate_user(user=user, by=request.user)
        self.log_change(request, user, "Deactivated.")
        messages.success(request, f"{user} is deactivated. Tickets released: {released:,}.")

    def reactivate(self, request: PageRequest, user: User) -> None:
        reactivate_user(user=user)
        self.log_change(request, user, "Reactivated.")
        messages.success(request, f"{user} can sign in again.")

    @action(description="Let the selected people try to sign in again")
    def unlock(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            reset(username=user.username)
        messages.success(request, "They can sign in again.")
