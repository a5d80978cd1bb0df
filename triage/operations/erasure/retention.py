"""Erases tickets that have been finished for longer than an admin wants them kept."""

import logging
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, Subquery, Sum
from django.utils import timezone

from triage.errors import Refused
from triage.files.importing import undo_import
from triage.files.models import Import
from triage.operations.erasure.removing import BATCH, forget_rows, lock_batch, remove_tickets
from triage.operations.models import Erasure, Retention
from triage.operations.models.erasure import MOST_DAYS
from triage.replies.models import Delivery
from triage.sla.calendars import team_zone
from triage.tickets.choices import UNFINISHED, Status
from triage.tickets.models import Event, Message, Note, Ticket, TicketQuerySet

logger = logging.getLogger(__name__)

MOST_COUNTED = 5000


@dataclass(frozen=True)
class Preview:
    """Counting stops one past `most`. If `tickets` gets there, `kept` is unknown."""

    days: int
    cutoff: datetime
    tickets: int
    kept: int | None
    oldest: datetime | None
    most: int


def preview_retention(days: int) -> Preview:
    cutoff = _cutoff(_checked(days))
    duplicates = Ticket.objects.filter(merged_into=OuterRef("pk")).values("merged_into")
    each = Subquery(duplicates.annotate(count=Count("pk")).values("count"))
    first = _due(cutoff).annotate(merged=each).order_by("created_at")[: MOST_COUNTED + 1]
    due = first.aggregate(count=Count("pk") + Sum("merged", default=0), oldest=Min("created_at"))
    count, kept = due["count"], None
    if count <= MOST_COUNTED:
        kept = Ticket.objects.values("pk")[: count + MOST_COUNTED + 1].count() - count
    return Preview(days, cutoff, count, kept, due["oldest"], MOST_COUNTED)


def set_retention(*, days: int | None, by: str) -> None:
    """None keeps every ticket."""
    if days is None:
        Retention.objects.all().delete()
    else:
        Retention.objects.update_or_create(pk=1, defaults={"days": _checked(days), "set_by": by})
    logger.warning("Retention is now %s.", f"{days} days" if days else "off")


def _checked(days: int) -> int:
    if not 1 <= days <= MOST_DAYS:
        raise Refused(f"Give a whole number of days, from 1 to {MOST_DAYS:,}.", field="days")
    return days


def _cutoff(days: int) -> datetime:
    """A midnight, so that tickets go once a day and the model is not replaced at every hour."""
    zone = team_zone()
    return datetime.combine(timezone.localdate(timezone=zone) - timedelta(days), time(), zone)


def _due(cutoff: datetime) -> TicketQuerySet:
    """A duplicate is part of its survivor's thread, so they go together, when both are old."""
    recent = {"created_at__gte": cutoff, "ticket": OuterRef("pk")}
    duplicates = Ticket.objects.filter(merged_into=OuterRef("pk"))
    in_use = (
        Exists(Message.objects.filter(**recent))
        | Exists(Note.objects.filter(**recent))
        | Exists(Delivery.objects.filter(reply__ticket=OuterRef("pk"), ready_at__isnull=False))
    )
    # No index serves an exclusion. That leaves the one of arrivals, whose old end soon empties.
    finished = Ticket.objects.exclude(status__in=UNFINISHED).exclude(merged_into__isnull=False)
    return finished.filter(
        Q(resolved_at=None) | Q(resolved_at__lt=cutoff),
        # Spam has no time of resolution.
        ~Q(status=Status.SPAM) | ~Exists(Event.objects.filter(**recent)),
        ~in_use,
        ~Exists(duplicates.filter(Q(resolved_at__gte=cutoff) | in_use)),
        created_at__lt=cutoff,
    )


def erase_due_batch() -> bool:
    """Says whether there was anything to erase."""
    if not (retention := Retention.objects.first()):
        return False
    cutoff = _cutoff(retention.days)
    # The reports must have a ticket before it goes.
    due = _due(cutoff).exclude(is_counted=False)
    if not (some := list(due.order_by("created_at").values_list("pk", flat=True)[:BATCH])):
        return False
    with transaction.atomic():
        lock_batch(Ticket.objects.filter(pk__in=some))
        # Asked again under the lock, as a customer may just have written to one.
        ids = list(due.filter(pk__in=some).values_list("pk", flat=True))
        ids += lock_batch(Ticket.objects.filter(merged_into__in=ids))
        erasure, is_new = Erasure.objects.get_or_create(cutoff=cutoff)
        remove_tickets(ids, erasure)
    if is_new:
        _forget_old_imports(cutoff)
        logger.warning("Erasure %d erases tickets finished before %s.", erasure.pk, cutoff.date())
    return True


def _forget_old_imports(cutoff: datetime) -> None:
    old = Import.objects.filter(added_at__lt=cutoff)
    forget_rows(old)
    for never_started in old.filter(state=Import.State.READY, version=None):
        undo_import(file=never_started)
