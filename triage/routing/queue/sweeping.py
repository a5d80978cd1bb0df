"""Finds tickets that nothing else would move."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from triage.logs import containing_bugs
from triage.routing.models import Job
from triage.routing.placing import lock, place
from triage.routing.queue.download import current_download, downloaded_since
from triage.routing.queue.judging import show_failure
from triage.tickets.choices import Status
from triage.tickets.clock import keep_time
from triage.tickets.models import Event, Ticket, TicketQuerySet

logger = logging.getLogger(__name__)

# Pages call this too, and must not be held up by a large backlog.
MOST_AT_ONCE = 50
# The sweep shares a worker with the other chores.
BREACHES_AT_ONCE = 20


def show_overdue() -> None:
    """Sends tickets that are past their deadline to review. They are still judged later."""
    now = timezone.now()
    overdue = Job.objects.filter(deadline__lte=now)
    ticket_ids = list(overdue.values_list("pk", flat=True)[:MOST_AT_ONCE])
    if not ticket_ids or downloaded_since(now - settings.JUDGMENT_DEADLINE):
        return
    cause = _cause_of_delay()
    for ticket_id in ticket_ids:
        with containing_bugs(logger), transaction.atomic():
            # Read again under the lock, since a worker may have just stored the real cause.
            ticket, job = lock(ticket_id), overdue.filter(pk=ticket_id).first()
            if ticket and job and ticket.judgment_id is None:
                show_failure(ticket, job.last_error or cause)


def _cause_of_delay() -> str:
    if (download := current_download()) and download.error:
        return download.error
    # Workers try few tickets during an outage, so the rest have no failure of their own.
    if retrying := Job.objects.exclude(last_error="").exclude(ready_at=None).last():
        return retrying.last_error
    return "No worker has reached it in time."


def record_breaches() -> None:
    now = timezone.now()
    unanswered = Ticket.objects.filter(reply_missed_at=None, reply_due_at__lt=now)
    _breach_each(unanswered.order_by("reply_due_at"), _breach_if_unanswered)
    unresolved = Ticket.objects.filter(status=Status.OPEN, breached_at=None, due_at__lt=now)
    _breach_each(unresolved.order_by("due_at"), breach_if_late)


def _breach_each(late: TicketQuerySet, breach: Callable[[Ticket], None]) -> None:
    for ticket_id in list(late.values_list("pk", flat=True)[:BREACHES_AT_ONCE]):
        with containing_bugs(logger), transaction.atomic():
            if (ticket := lock(ticket_id)) and late.contains(ticket):
                breach(ticket)


def breach_if_late(ticket: Ticket) -> None:
    """Places a locked, open ticket that has not been breached before."""
    keep_time([ticket])  # The calendar may have changed, and not have reached this ticket yet.
    if ticket.due_at and ticket.due_at < timezone.now():
        ticket.breached_at, ticket.is_escalated, ticket.snoozed_until = ticket.due_at, True, None
        missed = {"due_at": ticket.due_at.isoformat(), "priority": ticket.priority_key}
        Event.record(ticket, Event.Kind.BREACHED, None, **missed)
    place(ticket)


def _breach_if_unanswered(ticket: Ticket) -> None:
    keep_time([ticket])
    if ticket.reply_due_at and ticket.reply_due_at < timezone.now():
        ticket.reply_missed_at, ticket.snoozed_until = ticket.reply_due_at, None
        missed = {"due_at": ticket.reply_due_at.isoformat(), "priority": ticket.priority_key}
        Event.record(ticket, Event.Kind.BREACHED, None, target="first_reply", **missed)
    place(ticket)
