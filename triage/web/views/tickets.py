"""One ticket: writing it, showing it alone, and the parts of its page that load by themselves."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseStopPolling, retarget

from triage.intake.accepting import FORM_SOURCE, accept_ticket
from triage.routing.queue.waiting import wait_until_judged
from triage.similarity.similar import similar_tickets
from triage.web.access import PageRequest, can_see, find_ticket, visible_ticket
from triage.web.forms import NewTicketForm
from triage.web.listing import rows_with
from triage.web.pane import onlookers_context, pane_context, stamp_of
from triage.web.wording import outcome_of

SECONDS_FOR_A_NEW_TICKET = 2


@require_http_methods(["GET", "POST"])
def new_ticket(request: PageRequest) -> HttpResponse:
    form = NewTicketForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "tickets/new.html", {"form": form})
    ticket = accept_ticket(submission=form.submission, source=FORM_SOURCE).ticket
    wait_until_judged(ticket, seconds=SECONDS_FOR_A_NEW_TICKET)
    messages.success(request, outcome_of(ticket))
    return redirect(ticket if can_see(request, ticket.pk) else "queue")


@never_cache
@require_GET
def ticket_page(request: PageRequest, ticket_id: int) -> HttpResponse:
    context = pane_context(visible_ticket(request, ticket_id), request.user)
    return render(request, f"tickets/inbox.html{'#changed' if request.htmx else ''}", context)


@require_GET
def pulse(request: PageRequest, ticket_id: int) -> HttpResponse:
    """Says who else has the ticket open, and gives the whole of it again once it has changed."""
    if not (ticket := find_ticket(request, ticket_id)):
        return HttpResponseStopPolling(render(request, "tickets/pane.html#gone").content)
    if stamp_of(ticket) == request.GET.get("stamp"):
        context = onlookers_context(ticket, request.user)
        return render(request, "tickets/pane.html#onlookers", context)
    page = render(request, "tickets/pane.html", pane_context(ticket, request.user))
    return retarget(page, "#pane")


@require_GET
def similar(request: PageRequest, ticket_id: int) -> HttpResponse:
    if not (ticket := find_ticket(request, ticket_id)):
        return HttpResponse()  # A quick agent has already sent it to another department.
    rows = rows_with(other.pk for other in similar_tickets(ticket, actor=request.user))
    return render(request, "tickets/related.html#similar", {"ticket": ticket, "similar": rows})
