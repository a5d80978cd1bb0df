"""Asking the chat model for a draft. Each view gives the drafting panel again."""

from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from triage.assist.drafts.asking import ask_for_draft, start_over, stop_drafting
from triage.errors import Refused
from triage.tickets.models import Ticket
from triage.web.access import PageRequest, find_ticket, visible_ticket
from triage.web.templatetags.drafting import drafting_panel


@never_cache
@require_GET
def progress(request: PageRequest, ticket_id: int) -> HttpResponse:
    if not (ticket := find_ticket(request, ticket_id)):
        return HttpResponse()  # It has gone to another department meanwhile.
    panel = drafting_panel(ticket, request.user)
    if panel and panel.stamp == request.GET.get("stamp"):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _panel(request, ticket)


@require_POST
def ask(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket, instruction = visible_ticket(request, ticket_id), request.POST.get("instruction", "")
    try:
        ask_for_draft(ticket=ticket, by=request.user, instruction=instruction)
    except Refused as refusal:
        return _panel(request, ticket, refusal=str(refusal))
    return _panel(request, ticket)


@require_POST
def stop(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket = visible_ticket(request, ticket_id)
    stop_drafting(ticket=ticket, by=request.user)
    return _panel(request, ticket)


@require_POST
def clear(request: PageRequest, ticket_id: int) -> HttpResponse:
    ticket = visible_ticket(request, ticket_id)
    start_over(ticket=ticket, by=request.user)
    return _panel(request, ticket)


def _panel(request: PageRequest, ticket: Ticket, *, refusal: str = "") -> HttpResponse:
    return render(request, "assist/draft.html", {"ticket": ticket, "draft_refusal": refusal})
