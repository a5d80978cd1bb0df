from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from triage.assist.knowledge.samples import remove_sample_articles
from triage.errors import Refused
from triage.intake.samples import remove_samples, samples
from triage.learning.notices import open_notices
from triage.mail.models import Mailbox
from triage.reports.board import board_for
from triage.routing.queue.jobs import latest_failure
from triage.similarity.incidents import dismiss_incident, incidents_for
from triage.tickets.choices import PRIORITIES, Status
from triage.tickets.models import Ticket
from triage.web.access import PageRequest, admins_only
from triage.web.listing import rows_of

TICKETS_SHOWN = 5


@require_GET
def dashboard(request: PageRequest) -> HttpResponse:
    open_tickets = Ticket.objects.visible_to(request.user).filter(status=Status.OPEN).awake()
    context = {
        "board": board_for(request.user),
        "incidents": incidents_for(request.user),
        "priorities": PRIORITIES,
        "tickets": rows_of(open_tickets.most_urgent_first()[:TICKETS_SHOWN]),
    }
    if request.user.is_admin:
        context |= {
            "has_samples": samples().exists(),
            "failure": latest_failure(),
            "failing_mailboxes": Mailbox.objects.receiving().exclude(last_error=""),
            "notices": open_notices(),
        }
    return render(request, "dashboard.html#refresh" if request.htmx else "dashboard.html", context)


@require_POST
def dismiss(request: PageRequest, incident_id: int) -> HttpResponse:
    try:
        dismiss_incident(incident_id=incident_id, by=request.user)
    except Refused:
        raise Http404 from None
    return HttpResponse()


@require_POST
@admins_only
def remove_sample_tickets(request: PageRequest) -> HttpResponse:
    remove_sample_articles()
    messages.success(request, f"Removed {remove_samples()} sample tickets and their labels.")
    return redirect("dashboard")
