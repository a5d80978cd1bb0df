"""The work queue. A claim is a conditional update, and its lease is the right to commit."""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from triage.inserting import insert_rows
from triage.prepared import Prepared, slot
from triage.routing.models import Job
from triage.routing.queue.waking import wake_workers
from triage.tickets.choices import Status
from triage.tickets.models import Ticket

# Renewed while the worker lives.
LEASE = timedelta(seconds=15)
MAX_CRASHES = 3

# `in` makes SQLite use the index, which a bare boolean column does not.
_ready = Job.objects.filter(is_live__in=[slot("is_live")], ready_at__lte=slot("now"))
_FIRST_READY = Prepared(_ready.order_by("ready_at", "ticket_id")[:1])
_FIRST_UNTRIED = Prepared(_ready.filter(last_error="").order_by("ready_at", "ticket_id")[:1])


def enqueue(tickets: Sequence[Ticket], *, is_live: bool = True, has_deadline: bool = True) -> None:
    now = timezone.now()
    deadline = now + settings.JUDGMENT_DEADLINE if is_live and has_deadline else None
    job = {"is_live": is_live, "ready_at": now, "deadline": deadline}
    insert_rows(Job, [{"ticket_id": ticket.pk, **job} for ticket in tickets])
    transaction.on_commit(wake_workers)


def enqueue_again(ticket_ids: Sequence[int]) -> None:
    """A job that is not live, for a ticket that has a judgment, is a rejudge."""
    now = timezone.now()
    rejudges = [Job(ticket_id=pk, is_live=False, ready_at=now) for pk in ticket_ids]
    Job.objects.bulk_create(rejudges, ignore_conflicts=True)
    transaction.on_commit(wake_workers)


def enqueue_follow_up(ticket: Ticket) -> None:
    """For a locked ticket. A job that it has already is hurried, and is followed by another."""
    now = timezone.now()
    _, is_new = Job.objects.get_or_create(ticket=ticket, defaults={"ready_at": now})
    job = Job.objects.filter(pk=ticket.pk)
    if not (ticket.judgment_id or ticket.failure):
        job.filter(deadline=None).update(deadline=now + settings.JUDGMENT_DEADLINE)
    if not is_new:
        job.update(is_live=True)
        job.filter(lease=None, ready_at=None).update(ready_at=now, crashes=0)
    transaction.on_commit(wake_workers)


def rejudge_jobs() -> QuerySet[Job]:
    # Worded so that SQLite starts from the jobs, and not from every judged ticket.
    return Job.objects.filter(is_live=False).exclude(ticket__judgment=None)


def is_live_ticket_waiting() -> bool:
    """Also true while a worker has one in hand."""
    return Job.objects.filter(is_live__in=[True], ready_at__lte=timezone.now() + LEASE).exists()


def next_ready(*, only_live: bool = False, only_untried: bool = False) -> Job | None:
    query, now = _FIRST_UNTRIED if only_untried else _FIRST_READY, timezone.now()
    live = query.first(is_live=True, now=now)
    return live or (None if only_live else query.first(is_live=False, now=now))


def claim(job: Job) -> bool:
    """False if another worker was first, or has renewed its lease."""
    unclaimed = still_leased(job).filter(attempts=job.attempts, ready_at=job.ready_at)
    if job.lease:
        job.crashes += 1  # The last worker never came back.
    job.attempts += 1
    job.lease, job.ready_at = uuid.uuid4(), timezone.now() + LEASE
    return bool(
        unclaimed.update(
            lease=job.lease, ready_at=job.ready_at, attempts=job.attempts, crashes=job.crashes
        )
    )


def still_leased(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def renew_leases(jobs: Sequence[Job]) -> None:
    ids, leases = [job.pk for job in jobs], [job.lease for job in jobs]
    Job.objects.filter(pk__in=ids, lease__in=leases).update(ready_at=timezone.now() + LEASE)


def expire_leases() -> None:
    """For the start of a process that is the only worker, and so knows the holders are dead."""
    Job.objects.exclude(lease=None).update(ready_at=timezone.now())


def retry_failed() -> None:
    """For a worker's start: new settings may have fixed what failed. Crashers stay parked."""
    failed = Job.objects.filter(lease=None, crashes__lt=MAX_CRASHES).exclude(last_error="")
    failed.update(ready_at=timezone.now())


def retry_now(ticket: Ticket) -> None:
    Job.objects.filter(pk=ticket.pk, lease=None).update(ready_at=timezone.now(), crashes=0)
    transaction.on_commit(wake_workers)


def latest_failure() -> Job | None:
    """The newest job that has failed for long enough to reach review."""
    # As a join, SQLite would walk every open ticket in search of a job.
    unjudged = Ticket.objects.filter(pk=OuterRef("pk"), status=Status.OPEN, judgment=None)
    return Job.objects.filter(Exists(unjudged), deadline=None).exclude(last_error="").last()


def job_of(ticket: Ticket) -> Job | None:
    """Unless it is a rejudge, which nobody is waiting for."""
    job = Job.objects.filter(pk=ticket.pk)
    return (job.filter(is_live=True) if ticket.judgment_id else job).first()
