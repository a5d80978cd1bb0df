"""Who may open a page, and which tickets it may find."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from triage.accounts.models import User
from triage.tickets.models import Ticket

View = Callable[..., HttpResponse]

REMEMBERED = 100


class PageRequest(HttpRequest):
    """A request that has passed the sign-in and htmx middleware."""

    user: User
    htmx: HtmxDetails


def _only_for(is_allowed: Callable[[User], bool], otherwise: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, **kwargs: Any) -> HttpResponse:
            if not is_allowed(request.user):
                raise PermissionDenied(otherwise)
            return view(request, **kwargs)

        return guarded

    return decorate


admins_only = _only_for(lambda user: user.is_admin, "This page is for admins.")
reviewers_only = _only_for(lambda user: user.is_reviewer, "This page is for reviewers.")


def find_ticket(request: PageRequest, ticket_id: int) -> Ticket | None:
    tickets = Ticket.objects.visible_to(request.user).filter(pk=ticket_id)
    # Not `first`: Django takes long to order a query of so many columns.
    return next(iter(tickets.select_related("department", "assignee", "judgment__version")), None)


def visible_ticket(request: PageRequest, ticket_id: int) -> Ticket:
    if ticket := find_ticket(request, ticket_id):
        return ticket
    raise Http404


def can_see(request: PageRequest, ticket_id: int) -> bool:
    return Ticket.objects.visible_to(request.user).filter(pk=ticket_id).exists()


def ticket_in_a_visible_thread(request: PageRequest, ticket_id: int) -> Ticket:
    """A duplicate's mail and replies show on the ticket that was kept, wherever that has gone."""
    ticket = get_object_or_404(Ticket.objects.only("merged_into"), pk=ticket_id)
    if any(can_see(request, pk) for pk in (ticket.pk, ticket.merged_into_id) if pk):
        return ticket
    raise Http404


def number_in(text: str | None) -> int | None:
    """A whole number from a form or a query, or None for anything else."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else None


def remembered_ids(request: PageRequest, name: str) -> list[int]:
    """A page carries the ids of the tickets that its reviewer has skipped or answered."""
    return [pk for text in request.POST.getlist(name)[-REMEMBERED:] if (pk := number_in(text))]


def selection_in(form: QueryDict) -> dict[int, int | None]:
    """Each `ticket` is an id and, after a colon, the revision that the page showed."""
    pairs = (each.partition(":") for each in form.getlist("ticket"))
    return {pk: number_in(revision) for text, _, revision in pairs if (pk := number_in(text))}
