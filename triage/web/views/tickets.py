from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Refused
from triage.intake.accepting import FORM_SOURCE, accept_ticket
from triage.routing.handling import assign_ticket, claim_ticket, set_priority, set_status
from triage.routing.jobs import job_of, retry_now
from triage.routing.labelling import label_ticket
from triage.routing.placing import criteria_for, decision_for
from triage.routing.waiting import wait_until_judged
from triage.tickets.choices import PRIORITIES, Routing, Status
from triage.tickets.models import Ticket
from triage.web.access import PageRequest, can_see, number_in, visible_ticket
from triage.web.answers import answers_of
from triage.web.forms import NewTicketForm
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
    return _back_to(request, ticket)


@require_GET
def ticket_page(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket = visible_ticket(request, ticket_id)
    departments = list(Department.objects.open())
    decision = decision_for(ticket, departments)
    roles = CriteriaVersion.objects.latest().criteria.roles
    context = {
        "ticket": ticket,
        "decision": decision,
        "asks_urgency": roles.urgency and criteria_for(ticket).roles.urgency in decision.doubts,
        "roles": roles,
        "answers": answers_of(ticket),
        "events": ticket.events.all(),
        "following": _following(request, ticket),
        "job": job_of(ticket),
        "departments": departments,
        "priorities": PRIORITIES,
    }
    return render(request, "tickets/ticket.html", context)


def _following(request: PageRequest, ticket: Ticket) -> Ticket | None:
    """The next ticket in this one's queue that no colleague has claimed."""
    lower = Q(priority__lt=ticket.priority)
    later = Q(priority=ticket.priority, created_at__gt=ticket.created_at)
    same_batch = Q(priority=ticket.priority, created_at=ticket.created_at, pk__gt=ticket.pk)
    return (
        Ticket.objects.visible_to(request.user)
        .filter(lower | later | same_batch, status=Status.OPEN, department=ticket.department_id)
        .filter(Q(assignee=None) | Q(assignee=request.user))
        .most_urgent_first()
        .only("pk")
        .first()
    )


@require_GET
def until_judged(request: PageRequest, ticket_id: int) -> HttpResponse:
    """Polled by the page of a ticket that is waiting."""
    ticket = Ticket.objects.visible_to(request.user).filter(pk=ticket_id).only("routing").first()
    if ticket is None:
        messages.info(request, f"Ticket #{ticket_id} is not in one of your departments.")
        return HttpResponseClientRedirect(reverse("queue"))
    return (
        HttpResponse(status=204)
        if ticket.routing == Routing.WAITING
        else HttpResponseClientRefresh()
    )


@require_POST
def act(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket = visible_ticket(request, ticket_id)
    before = outcome_of(ticket)
    try:
        ticket = _carry_out(request, ticket)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        if outcome_of(ticket) != before or not can_see(request, ticket.pk):
            messages.success(request, outcome_of(ticket))
    return _back_to(request, ticket)


def _carry_out(request: PageRequest, ticket: Ticket) -> Ticket:
    by, seen = request.user, number_in(request.POST.get("revision"))
    match request.POST.dict():
        case {"action": "claim"}:
            return claim_ticket(ticket=ticket, by=by)
        case {"action": "release"}:
            return assign_ticket(ticket=ticket, assignee=None, by=by, seen=seen)
        case {"action": "retry"}:
            retry_now(ticket)
            messages.success(request, "It will be judged again in a moment.")
            return ticket
        case {"status": str(status)} if status in Status.values:
            return set_status(ticket=ticket, status=Status(status), by=by, seen=seen)
        case {"priority": str(key)} if key in PRIORITIES:
            return set_priority(ticket=ticket, priority=PRIORITIES[key], by=by, seen=seen)
        case {"criterion": str(key), "answer": answer}:
            return label_ticket(ticket=ticket, answers={key: answer}, by=by, seen=seen)
    raise Refused("Nothing was chosen.")


def _back_to(request: PageRequest, ticket: Ticket) -> HttpResponse:
    return redirect(ticket if can_see(request, ticket.pk) else "queue")
