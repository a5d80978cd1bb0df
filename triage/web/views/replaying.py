from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, retarget

from triage.criteria.checking import checked
from triage.criteria.definition import Criteria
from triage.criteria.drafts import load_draft
from triage.errors import Refused
from triage.replay.models import Replay
from triage.replay.results import Pair, Results
from triage.replay.starting import (
    cancel_replay,
    is_stale,
    offers_for,
    start_replay,
    why_nothing_to_replay,
)
from triage.tickets.choices import PRIORITIES
from triage.tickets.models import Ticket
from triage.web.access import PageRequest, admins_only, number_in
from triage.web.listing import rows_of
from triage.web.refusals import showing_refusal

PAGE_SIZE = 50


def replay_context(request: PageRequest, draft: Criteria) -> dict[str, Any]:
    replay = Replay.objects.filter(owner=request.user).select_related("against").first()
    context = {"replay": replay, "is_replay_stale": replay and is_stale(replay, draft)}
    if replay and replay.is_under_way:
        return context | _progress_of(replay)
    offers = offers_for(request.user, draft)
    return context | {
        "offers": offers,
        "obstacle": "" if offers else why_nothing_to_replay(),
        "results": Results(replay) if replay and replay.state == Replay.State.DONE else None,
    }


def _progress_of(replay: Replay) -> dict[str, Any]:
    return replay.trials.aggregate(total=Count("pk"), done=Count("pk", Q(after__isnull=False)))


@require_POST
@admins_only
def start(request: PageRequest) -> HttpResponse:
    size = number_in(request.POST.get("size"))
    with showing_refusal(request):
        start_replay(owner=request.user, draft=load_draft(request.user), size=size)
    return redirect("publish")


@require_POST
@admins_only
def cancel(request: PageRequest) -> HttpResponse:
    cancel_replay(owner=request.user)
    return redirect("publish")


@require_GET
@admins_only
def progress(request: PageRequest) -> HttpResponse:
    """Replaces only the bar while the replay runs, so that Cancel keeps its focus."""
    replay = Replay.objects.filter(owner=request.user).first()
    if not request.htmx:
        return redirect("publish")
    if replay and replay.is_under_way:
        context = {"replay": replay, **_progress_of(replay)}
        return render(request, "publishing/replay.html#progress", context)
    try:
        context = replay_context(request, checked(load_draft(request.user)))
    except Refused:
        return HttpResponseClientRedirect(reverse("publish"))
    return retarget(render(request, "publishing/replay.html", context), "#replay")


@require_GET
@admins_only
def tickets(request: PageRequest) -> HttpResponse:
    replay = Replay.objects.filter(owner=request.user, state=Replay.State.DONE).first()
    if replay is None:
        messages.error(request, "That replay is no longer there.")
        return redirect("criteria")
    results = Results(replay)
    title, pairs = _selected(results, request.GET)
    page = Paginator(pairs, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = {pair.ticket_id: pair for pair in page}
    found = Ticket.objects.visible_to(request.user).filter(pk__in=shown).order_by("-pk")
    rows = [(ticket, *results.places_of(shown[ticket.pk])) for ticket in rows_of(found)]
    context = {"title": title, "page": page, "rows": rows}
    return render(request, "publishing/tickets.html", context)


def _selected(results: Results, query: QueryDict) -> tuple[str, list[Pair]]:
    old, new, places = query.get("from", ""), query.get("to", ""), results.places
    if old in places and new in places:
        moved = [p for p in results.recent if (p.before.place, p.after.place) == (old, new)]
        return f"From {places[old].name} to {places[new].name}", moved
    if old in PRIORITIES and new in PRIORITIES:
        step = PRIORITIES[old], PRIORITIES[new]
        moved = [p for p in results.recent if (p.before.priority, p.after.priority) == step]
        return f"From {old} to {new} priority", moved
    if rule := next((rule for rule in results.rules if rule.id == query.get("rule")), None):
        return f"Matched by “{rule.name}”", [p for p in results.recent if rule.id in p.after.rules]
    if "wrong" in query:
        return "Newly sent somewhere other than where people put them", results.newly_wrong
    raise Http404
