"""The list of tickets, with one of them open beside it."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from triage.accounts.models import User
from triage.criteria.models import Department
from triage.inbox.queues import Queue
from triage.inbox.saving import remove_view, save_view
from triage.tickets.choices import PRIORITIES
from triage.tickets.presence import colleagues_on
from triage.tickets.tagging import tags_in_use
from triage.web.access import PageRequest, find_ticket, number_in, selection_in
from triage.web.filtering import filter_menu, heading_of
from triage.web.listing import rows_with
from triage.web.pane import pane_context
from triage.web.refusals import showing_refusal

MOST_PAGES = 100_000


def queue_at(request: PageRequest, query: QueryDict) -> Queue:
    return Queue(request, query, page=min(number_in(query.get("page")) or 1, MOST_PAGES))


# Parts share the page's address, and the Back button must not show one of them alone.
@never_cache
@require_GET
def inbox(request: PageRequest) -> HttpResponse:
    if request.htmx.target == "rows":
        return render(request, "tickets/inbox.html#list-update", _list(request, is_poll=True))
    if request.htmx.boosted:
        return render(request, "tickets/inbox.html#opened", _pane(request))
    part = "#changed" if request.htmx else ""
    return render(request, f"tickets/inbox.html{part}", _list(request) | _pane(request))


def _list(request: PageRequest, *, is_poll: bool = False) -> dict[str, Any]:
    queue = queue_at(request, request.GET)
    # New arrivals may push a selected ticket off the page. It stays, or the selection would shrink.
    pushed_off = selection_in(request.GET).keys() - queue.ids if is_poll else set()
    prefetch_related_objects([request.user], "saved_views")  # The sidebar lists them too.
    return {
        "queue": queue,
        "heading": heading_of(queue, request.user.saved_views.all()),
        "tickets": rows_with(queue.ids + (queue.among(pushed_off) if pushed_off else [])),
        "onlookers": colleagues_on(queue.ids, but=request.user),
    }


def _pane(request: PageRequest) -> dict[str, Any]:
    if not (ticket_id := number_in(request.GET.get("ticket"))):
        return {}
    ticket = find_ticket(request, ticket_id)
    return pane_context(ticket, request.user) if ticket else {"missing": ticket_id}


@require_GET
def menus(request: PageRequest) -> HttpResponse:
    """Loaded just after the page, which a desk with many departments would otherwise slow."""
    queue = queue_at(request, request.GET)
    people, tags = list(User.objects.filter(is_active=True)), tags_in_use(request.user)
    context = {
        "queue": queue,
        "filters": filter_menu(queue, people, tags),
        "departments": list(Department.objects.open()),
        "priorities": PRIORITIES,
        "people": people,
        "tags": tags,
    }
    return render(request, "tickets/menus.html", context)


@require_POST
def keep_view(request: PageRequest) -> HttpResponse:
    """Saves the filters in the address, or removes their view."""
    query = queue_at(request, request.GET).query
    with showing_refusal(request):
        if "remove" in request.POST:
            remove_view(owner=request.user, query=query)
        else:
            save_view(owner=request.user, name=request.POST.get("text", ""), query=query)
    return redirect(f"{reverse('queue')}?{query}")
