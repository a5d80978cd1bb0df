"""Judges untouched tickets again after publishing, through the ordinary queue."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from triage.criteria.models import CriteriaVersion
from triage.learning.models import TrainingRequest
from triage.replay.models import Rejudge
from triage.routing.queue.jobs import enqueue_again, rejudge_jobs
from triage.routing.queue.untouched import untouched_tickets
from triage.tickets.choices import Status
from triage.tickets.models import Ticket

BATCH = 1000
MOST_LOOKED_AT = 5000


@dataclass(frozen=True)
class RejudgeProgress:
    awaits_refit: bool
    left: int
    given_up: int
    error: str


@dataclass(frozen=True)
class Untouched:
    at_most: int
    is_exact: bool


def count_untouched() -> Untouched:
    """Each takes a look at its history, so a large desk is told only how many are open."""
    open_count = Ticket.objects.filter(status=Status.OPEN).count()
    if open_count > MOST_LOOKED_AT:
        return Untouched(open_count, is_exact=False)
    return Untouched(untouched_tickets().count(), is_exact=True)


def order_rejudge(*, version: CriteriaVersion) -> None:
    """For a version that has just been published, and so has asked for its refit."""
    newest = TrainingRequest.objects.aggregate(newest=Max("pk"))["newest"]
    Rejudge.objects.get_or_create(version=version, defaults={"awaited_request": newest or 0})


def queue_rejudges() -> None:
    """A batch at a time, and only after the refit, or the old model would do the judging."""
    order = Rejudge.objects.first()
    if not order or TrainingRequest.objects.filter(pk__lte=order.awaited_request).exists():
        return
    with transaction.atomic():
        if locked := Rejudge.objects.select_for_update().filter(pk=order.pk).first():
            _queue_batch(locked)


def _queue_batch(order: Rejudge) -> None:
    if order.version != CriteriaVersion.objects.latest():
        order.delete()
        return
    order.began_at = order.began_at or timezone.now()
    owed = untouched_tickets().filter(
        pk__gt=order.last_ticket, judgment__created_at__lte=order.began_at
    )
    ids = list(owed.order_by("pk").values_list("pk", flat=True)[:BATCH])
    enqueue_again(ids)
    if len(ids) < BATCH:
        order.delete()
    else:
        order.last_ticket = ids[-1]
        order.save()


def rejudge_progress() -> RejudgeProgress | None:
    """None if no rejudge is under way, and none has left a ticket behind."""
    jobs = rejudge_jobs()
    left, given_up = jobs.exclude(ready_at=None).count(), jobs.filter(ready_at=None).count()
    awaits = Rejudge.objects.filter(
        version=CriteriaVersion.objects.latest(), began_at=None
    ).exists()
    if not (awaits or left or given_up):
        return None
    error = jobs.exclude(last_error="").values_list("last_error", flat=True).first()
    return RejudgeProgress(awaits, left, given_up, error or "")
