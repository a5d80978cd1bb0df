"""One page: erase a requester, set retention, and see what has been erased."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from triage.admin.base import RecordAdmin
from triage.operations.erasure.finding import Person
from triage.operations.erasure.requesters import erase_requester, preview_erasure
from triage.operations.erasure.retention import preview_retention, set_retention
from triage.operations.models import Erasure, Retention
from triage.web.access import number_in
from triage.web.refusals import showing_refusal

MOST_LISTED = 30
TICKETS_SHOWN = 10


@admin.register(Erasure)
class ErasureAdmin(RecordAdmin[Erasure]):
    """Previews are posted too, which keeps the requester out of addresses and access logs."""

    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(self.changelist_view)
        return [
            path("", page, name=self._name_of("changelist")),
            self._form_route("requester", self._erase),
            self._form_route("retention", self._retain),
            self._form_route("keep", self._keep),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        erasures, retention = Erasure.objects.all()[:MOST_LISTED], Retention.objects.first()
        return self.page(
            request, "admin/erasure.html", "Erasure", erasures=erasures, retention=retention
        )

    def _erase(self, request: HttpRequest) -> HttpResponse:
        requester = request.POST.get("requester", "")
        preview = preview_erasure(requester)
        if preview.is_empty or "confirm" not in request.POST:
            tickets = Person.named(requester).tickets().only("subject", "created_at")
            newest = tickets.order_by("-created_at")[:TICKETS_SHOWN]
            return self.page(
                request, "admin/erase.html", "Erase a requester", found=preview, tickets=newest
            )
        erase_requester(requester=requester, by=str(request.user))
        return self._done(request, "The requester has been erased.")

    def _retain(self, request: HttpRequest) -> HttpResponse:
        days = number_in(request.POST.get("days")) or 0
        if "confirm" not in request.POST:
            return self.page(
                request, "admin/retain.html", "Set retention", due=preview_retention(days)
            )
        set_retention(days=days, by=str(request.user))
        return self._done(request, "Retention is set. Older tickets start to go within seconds.")

    def _keep(self, request: HttpRequest) -> HttpResponse:
        set_retention(days=None, by=str(request.user))
        return self._done(request, "Retention is off. Every ticket is kept.")

    def _form_route(self, name: str, act: Callable[[HttpRequest], HttpResponse]) -> URLPattern:
        @require_POST
        def view(request: HttpRequest) -> HttpResponse:
            with showing_refusal(request):
                return act(request)
            return redirect(self.url("changelist"))

        return path(f"{name}/", self.admin_site.admin_view(view), name=self._name_of(name))

    def _done(self, request: HttpRequest, message: str) -> HttpResponse:
        messages.success(request, message)
        return redirect(self.url("changelist"))
