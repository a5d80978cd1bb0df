from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from triage.intake.samples import remove_samples, samples
from triage.reports.board import board_for
from triage.routing.jobs import latest_failure
from triage.tickets.choices import PRIORITIES
from triage.web.access import PageRequest, admins_only


@require_GET
def dashboard(request: PageRequest) -> HttpResponse:
    context = {"board": board_for(request.user), "priorities": PRIORITIES}
    if request.user.is_admin:
        context |= {"has_samples": samples().exists(), "failure": latest_failure()}
    return render(request, "dashboard.html#refresh" if request.htmx else "dashboard.html", context)


@require_POST
@admins_only
def remove_sample_tickets(request: PageRequest) -> HttpResponse:
    messages.success(request, f"Removed {remove_samples()} sample tickets and their labels.")
    return redirect("dashboard")
