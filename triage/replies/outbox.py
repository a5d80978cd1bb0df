"""The replies that are owed, and what follows from each try."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.errors import Conflict
from triage.leases import claim_first
from triage.replies.models import Delivery
from triage.routing.actions.changing import change_status
from triage.routing.placing import lock, place
from triage.tickets.choices import Status
from triage.tickets.clock import note_reply
from triage.tickets.models import Event, Ticket

FIRST_WAIT = timedelta(seconds=30)
LONGEST_WAIT = timedelta(hours=1)
MAX_ATTEMPTS = 10


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(ready_at__lte=timezone.now())


def claim_next() -> Delivery | None:
    return claim_first(due_deliveries().select_related("reply").order_by("ready_at", "pk"))


def _release(delivery: Delivery, **outcome: object) -> bool:
    return bool(delivery.still_leased().update(lease=None, changed_at=timezone.now(), **outcome))


@transaction.atomic
def record_sent(delivery: Delivery) -> None:
    """Needs no lease: whoever holds it now, the customer has the reply."""
    ticket, now = lock(delivery.reply.ticket_id), timezone.now()
    Delivery.objects.filter(pk=delivery.pk).update(
        sent_at=now, changed_at=now, ready_at=None, lease=None, last_error=""
    )
    if ticket and not ticket.replied_at:  # It had been given up, and was tried again.
        note_reply(ticket, now)
        place(ticket)


@transaction.atomic
def record_failure(delivery: Delivery, cause: str, *, is_final: bool) -> None:
    ticket = lock(delivery.reply.ticket_id)
    if not is_final and delivery.attempts < MAX_ATTEMPTS:
        wait = min(FIRST_WAIT * 2 ** (delivery.attempts - 1), LONGEST_WAIT)
        _release(delivery, last_error=cause, ready_at=timezone.now() + wait)
    elif _release(delivery, last_error=cause, ready_at=None) and ticket:
        Event.record(ticket, Event.Kind.NOT_SENT, message=delivery.pk)
        _bring_back(ticket)


def _bring_back(ticket: Ticket) -> None:
    """Nobody looks at a resolved ticket, and its customer is still waiting."""
    standing = Delivery.objects.filter(reply__ticket=ticket).exclude(sent_at=None, ready_at=None)
    ticket.replied_at = standing.order_by("pk").values_list("reply__created_at", flat=True).first()
    if ticket.status != Status.SPAM and not ticket.merged_into_id:
        change_status(ticket, Status.OPEN, by=None)
        ticket.snoozed_until = None
    place(ticket)


def send_again(*, ticket: Ticket, reply_id: int) -> None:
    reply = ticket.messages.filter(pk=reply_id)
    failed = Delivery.objects.filter(reply__in=reply, sent_at=None, lease=None)
    now = timezone.now()
    if not failed.update(ready_at=now, changed_at=now, attempts=0, last_error=""):
        raise Conflict("That reply has been sent, or is being sent now.")
