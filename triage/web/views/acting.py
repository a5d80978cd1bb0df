"""Changes to one ticket or many. Each leads back to the page that it was made on."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from triage.errors import Refused
from triage.replies.outbox import send_again
from triage.replies.writing import write_reply
from triage.routing.actions.annotating import add_note
from triage.routing.actions.next_ticket import next_for
from triage.routing.actions.undoing import Outcome, perform, undo_last
from triage.routing.queue.jobs import retry_now
from triage.tickets.choices import Routing, Status
from triage.tickets.models import Ticket
from triage.web.access import (
    PageRequest,
    can_see,
    number_in,
    selection_in,
    ticket_in_a_visible_thread,
    visible_ticket,
)
from triage.web.actions import read_action
from triage.web.refusals import showing_refusal
from triage.web.views.inbox import queue_at

REFUSALS_SHOWN = 3
AFTER_A_REPLY = {"pending": Status.PENDING, "resolved": Status.RESOLVED}


@require_POST
def act(request: PageRequest) -> HttpResponse:
    page = _Page(request)
    try:
        outcome, words = _carry_out(request)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return page.show(page.ticket_id)
    _tell(request, outcome, words, offer="undo")
    return page.show(page.ticket_to_go_on_with() if outcome.done else page.ticket_id)


def _carry_out(request: PageRequest) -> tuple[Outcome, str]:
    form, seen, user = request.POST.dict(), selection_in(request.POST), request.user
    chosen = Ticket.objects.visible_to(user).filter(pk__in=seen).only("pk")
    tickets = list(chosen.order_by("created_at", "pk"))
    if len(tickets) < len(seen):
        raise Refused("A ticket has left your departments, so nothing was changed.")
    if form.get("action") == "merge-oldest" and tickets:
        form["action"] = f"merge:{tickets.pop(0).pk}"
    change, words = read_action(form, user)
    outcome = perform(
        tickets=tickets,
        action=lambda ticket: change(ticket=ticket, seen=seen[ticket.pk], by=user),
        by=user,
    )
    return outcome, words


@require_POST
def undo(request: PageRequest) -> HttpResponse:
    page = _Page(request)
    try:
        outcome = undo_last(by=request.user)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return page.show(page.ticket_id)
    _tell(request, outcome, "Undid your change to {}.")
    return page.show(outcome.done[0].pk if len(outcome.done) == 1 else page.ticket_id)


@require_POST
def note(request: PageRequest, ticket_id: int) -> HttpResponse:
    write = partial(add_note, body=request.POST.get("text", ""), by=request.user)
    if _written(request, ticket_id, write, otherwise="Your note was not saved."):
        messages.success(request, "Your note is saved.", extra_tags=f"note-{ticket_id}")
    return _Page(request).show(ticket_id)


@require_POST
def reply(request: PageRequest, ticket_id: int) -> HttpResponse:
    page, then = _Page(request), AFTER_A_REPLY.get(request.POST.get("then", ""))
    body, seen = request.POST.get("text", ""), selection_in(request.POST).get(ticket_id)
    write = partial(write_reply, body=body, by=request.user, seen=seen, then=then)
    if not (ticket := _written(request, ticket_id, write, otherwise="Your reply was not sent.")):
        return page.show(ticket_id)
    words = f"Your reply to ticket {ticket} is on its way."
    messages.success(request, words, extra_tags=f"reply-{ticket_id}")
    return page.show(page.ticket_to_go_on_with() if then else ticket_id)


def _written(
    request: PageRequest, ticket_id: int, write: Callable[..., object], *, otherwise: str
) -> Ticket | None:
    """Gives the ticket, or says why not. The page keeps its draft until it is told of success."""
    try:
        ticket = visible_ticket(request, ticket_id)
        write(ticket=ticket)
    except (Refused, Http404) as refusal:
        why = refusal if isinstance(refusal, Refused) else "This ticket has left your departments."
        messages.error(request, f"{why} {otherwise}")
        return None
    return ticket


@require_POST
def resend(request: PageRequest, ticket_id: int, reply_id: int) -> HttpResponse:
    page = _Page(request)
    with showing_refusal(request):
        send_again(ticket=ticket_in_a_visible_thread(request, ticket_id), reply_id=reply_id)
        messages.success(request, "It will be sent again in a moment.")
    return page.show(page.ticket_id)


@require_POST
def retry(request: PageRequest, ticket_id: int) -> HttpResponse:
    retry_now(visible_ticket(request, ticket_id))
    messages.success(request, "It will be judged again in a moment.")
    return _Page(request).show(ticket_id)


@require_POST
def next_ticket(request: PageRequest) -> HttpResponse:
    skipped = number_in(request.POST.get("skip"))
    ticket = next_for(user=request.user, skipped=[skipped] if skipped else [])
    if ticket is None:
        messages.success(request, "Nothing else is waiting for you.")
        return redirect(reverse("queue", query={"assignee": "me"}))
    if ticket.routing == Routing.REVIEW and ticket.assignee_id is None:
        return redirect(reverse("review", query={"ticket": ticket.pk}))
    return redirect(reverse("queue", query={"assignee": "me", "ticket": ticket.pk}))


def _tell(request: PageRequest, outcome: Outcome, words: str, *, offer: str = "") -> None:
    if count := len(outcome.done):
        which = f"ticket {outcome.done[0]}" if count == 1 else f"{count} tickets"
        messages.success(request, words.replace("{}", which, 1), extra_tags=offer)
    if reasons := list(dict.fromkeys(outcome.refused.values())):
        left = f"{len(outcome.refused)} were not changed. " if len(outcome.refused) > 1 else ""
        messages.error(request, left + " ".join(reasons[:REFUSALS_SHOWN]))


class _Page:
    """The page that sent the request, as it stood before the change: a list, or a ticket alone."""

    def __init__(self, request: PageRequest) -> None:
        self._request = request
        address = urlsplit(request.htmx.current_url or reverse("queue"))
        self._query = QueryDict(address.query, mutable=True)
        self._is_list = address.path == reverse("queue")
        alone = address.path.strip("/").rpartition("/")[2]
        self.ticket_id = number_in(self._query.get("ticket") if self._is_list else alone)
        self._queue = queue_at(request, self._query)
        self._listed = self._queue.ids if self._is_list and self.ticket_id else []

    def ticket_to_go_on_with(self) -> int | None:
        """The open ticket, until it leaves the list. Then the one that has taken its place."""
        if self.ticket_id not in self._listed or self._is_mine_to_work_on(self.ticket_id):
            return self.ticket_id
        place = self._listed.index(self.ticket_id)
        left = self._queue.among(self._listed)
        nearest = self._listed[place:] + self._listed[:place][::-1]
        return next((pk for pk in nearest if pk in left), None)

    def _is_mine_to_work_on(self, ticket_id: int) -> bool:
        """Claiming takes a ticket out of “Unassigned” just as its work begins."""
        mine = Ticket.objects.filter(assignee=self._request.user, status=Status.OPEN).awake()
        return mine.filter(pk=ticket_id).exists()

    def show(self, ticket_id: int | None) -> HttpResponse:
        if self._is_list:
            self._query.setlist("ticket", [str(ticket_id)] if ticket_id else [])
            return redirect(reverse("queue", query=self._query))
        if ticket_id and can_see(self._request, ticket_id):
            return redirect("ticket", ticket_id)
        return HttpResponseClientRedirect(reverse("queue"))
