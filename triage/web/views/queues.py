from typing import cast

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from triage.criteria.models import Department
from triage.tickets.choices import PRIORITIES, Routing, Status
from triage.tickets.filters import TicketFilter
from triage.tickets.models import Ticket, TicketQuerySet
from triage.web.access import PageRequest
from triage.web.listing import rows_of

PAGE_SIZE = 50
TITLES: dict[str, str] = {
    Routing.WAITING: "Waiting to be judged",
    Routing.REVIEW: "In review",
    Routing.AUTO: "Routed by themselves",
}


@require_GET
def queue(request: PageRequest) -> HttpResponse:
    """Open tickets unless the address asks for others. A search looks at every status."""
    chosen = TicketFilter(request.GET, Ticket.objects.visible_to(request.user))
    tickets, filters = cast(TicketQuerySet, chosen.qs), chosen.form.cleaned_data
    if not (filters.get("status") or filters.get("q")):
        filters["status"] = Status.OPEN
        tickets = tickets.filter(status=Status.OPEN)
    if is_mine := "mine" in request.GET:
        tickets = tickets.filter(assignee=request.user)
    is_history = filters.get("status") in (Status.RESOLVED, Status.SPAM)
    ordered = tickets.order_by("-id") if is_history else tickets.most_urgent_first()
    page = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "title": "My tickets" if is_mine else _title(filters),
        "page": page,
        "tickets": rows_of(cast(TicketQuerySet, page.object_list)),
        "filters": filters,
        "search_error": chosen.errors.get("q"),
        "priorities": PRIORITIES,
        "statuses": [Status.OPEN, Status.PENDING, Status.RESOLVED],
    }
    return render(request, "tickets/queue.html", context)


def _title(filters: dict[str, str]) -> str:
    if filters.get("q"):
        return "Search"
    if filters.get("status") == Status.SPAM:
        return "Spam"
    if department := Department.objects.filter(key=filters.get("department")).first():
        return department.name
    return TITLES.get(filters.get("routing", ""), "All tickets")
