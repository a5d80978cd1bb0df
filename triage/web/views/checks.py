"""“Check my reply”, beside a ticket's reply box."""

from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from triage.assist.checks.checking import check_reply, prepare_checks
from triage.errors import Refused
from triage.web.access import PageRequest, visible_ticket


@require_POST
def prepare(request: PageRequest) -> HttpResponse:
    prepare_checks()
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_POST
def check(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket = visible_ticket(request, ticket_id)
    try:
        verdict = check_reply(ticket=ticket, text=request.POST.get("text", ""))
    except Refused as refusal:
        return render(request, "assist/check.html", {"why_not": str(refusal)})
    return render(request, "assist/check.html", {"verdict": verdict})
