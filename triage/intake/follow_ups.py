"""What a customer adds to a ticket, by any way in."""

from django.db import transaction
from django.db.models import Q

from triage.errors import Conflict, Refused
from triage.intake.submission import InvalidSubmission, Submission, read_submission
from triage.routing.actions.changing import change_status
from triage.routing.placing import lock, place
from triage.routing.queue.jobs import enqueue_follow_up
from triage.text import storable
from triage.tickets.choices import Status
from triage.tickets.clock import restart_for_follow_up
from triage.tickets.message_search import add_terms, terms_of_message
from triage.tickets.models import Event, Message, Ticket
from triage.tickets.requesters import requester_key

# As the actor of an event, it keeps any undo or rejudge from going over a follow-up.
CUSTOMER = "The customer"


def accept_follow_up(
    *,
    ticket: Ticket,
    body: str,
    author: str,
    external_id: str = "",
    is_automatic: bool = False,
    terms: list[str] | None = None,
) -> tuple[Message, bool]:
    """Also says whether it is new. One for a merged duplicate goes to the ticket that was kept.

    A caller with a transaction of its own brings the `terms_of_message`, which take a while.
    """
    read = _read(body, author, external_id)
    message = Message(
        kind=Message.Kind.FOLLOW_UP,
        body=read.body,
        author=read.requester,
        author_key=requester_key(read.requester),
        external_id=read.external_id or None,
        is_automatic=is_automatic,
    )
    return _store(message, ticket.pk, terms_of_message(message.body) if terms is None else terms)


def _read(body: str, author: str, external_id: str) -> Submission:
    """A follow-up has the cleaning and the limits of a ticket."""
    if not storable(body).strip():
        raise Refused("A follow-up needs some text in its body.", field="body")
    try:
        return read_submission({"body": body, "requester": author, "external_id": external_id})
    except InvalidSubmission as invalid:
        fault = invalid.faults[0]
        field = "author" if fault.field == "requester" else fault.field
        raise Refused(str(fault).replace("requester", "author"), field=field) from None


@transaction.atomic
def _store(message: Message, ticket_id: int, terms: list[str]) -> tuple[Message, bool]:
    ticket = _lock_survivor(ticket_id)
    if first := _sent_before(message, ticket):
        return first, False
    message.ticket = ticket
    message.awaits_judgment = not message.is_automatic and ticket.status != Status.SPAM
    message.save()
    add_terms(ticket, terms)
    ticket.events.create(
        kind=Event.Kind.FOLLOWED_UP,
        actor="" if message.is_automatic else CUSTOMER,
        data={"message": message.pk, "is_automatic": message.is_automatic},
    )
    if message.awaits_judgment:
        _bring_back(ticket)
        enqueue_follow_up(ticket)
    return message, True


def _lock_survivor(ticket_id: int) -> Ticket:
    """Lets go of a duplicate before it locks the next, as a merge may want them the other way."""
    while True:
        with transaction.atomic():
            if not (ticket := lock(ticket_id)):
                raise Conflict(f"Ticket #{ticket_id} has been deleted.")
            if not ticket.merged_into_id:
                return ticket
            ticket_id = ticket.merged_into_id
            transaction.set_rollback(True)


def _sent_before(message: Message, ticket: Ticket) -> Message | None:
    if not message.external_id:
        return None
    in_thread = Q(ticket=ticket) | Q(ticket__merged_into=ticket)
    return Message.objects.filter(in_thread, external_id=message.external_id).first()


def _bring_back(ticket: Ticket) -> None:
    if ticket.is_history:
        Ticket.objects.filter(pk=ticket.pk).update(is_backlog=False)
    restart_for_follow_up(ticket)
    change_status(ticket, Status.OPEN, by=None)
    ticket.snoozed_until = None
    ticket.revision += 1  # Whoever has not seen the follow-up cannot resolve the ticket.
    place(ticket)
