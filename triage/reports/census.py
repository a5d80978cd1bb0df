"""Counts the open tickets for the sidebar and the dashboard.

A small desk is counted for each page. A large one is counted every few seconds while someone is
looking, by a thread of the web process, so that the counts also move with every worker dead.
"""

import threading
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Aggregate, Count, Min, Q, Sum
from django.utils import timezone

from triage.accounts.models import User
from triage.background import in_background_if_free
from triage.reports.models import Census, OpenCount
from triage.tickets.choices import Status
from triage.tickets.filters import DUE_SOON
from triage.tickets.models import Ticket, TicketQuerySet, due_by, in_sight_of

MOST_COUNTED_LIVE = 2000
FRESH_FOR = timedelta(seconds=5)
# After a longer lull, a page waits for a count of its own.
SHOWN_FOR = timedelta(minutes=5)
LEASE = timedelta(minutes=1)
# However large the desk, counting takes at most about a tenth of one core.
REST_PER_WORK = 10
PLACE = ("department", "routing", "priority")

_counter = threading.Semaphore()


class Group(NamedTuple):
    """The open tickets of one department, routing and priority."""

    department: int
    routing: str
    priority: int
    total: int
    awake: int
    due_soon: int
    overdue: int
    mine: int
    unassigned: int
    oldest: datetime


def groups_for(user: User) -> tuple[list[Group], datetime | None]:
    """With the time of the count, unless it was made just now."""
    census, now = Census.objects.first(), timezone.now()
    if not census or census.due_at <= now:
        if not _is_large():
            return _live_groups(user), None
        in_background_if_free(_take_if_due, seats=_counter, name="census")
    if census and census.taken_at and now - census.taken_at < SHOWN_FOR:
        return _stored_groups(user), census.taken_at
    return _live_groups(user), None


def take_census() -> None:
    """Counts outside any transaction, so that no writer waits for it."""
    started = timezone.now()
    rows = _open().values("department_id", "assignee_id", "routing", "priority")
    counts = [OpenCount(**row) for row in rows.annotate(**_measures(started))]
    rest = max(FRESH_FOR, REST_PER_WORK * (timezone.now() - started))
    with transaction.atomic():
        # First, because its lock makes two counts take turns.
        times = {"taken_at": started, "due_at": started + rest}
        Census.objects.update_or_create(pk=1, defaults=times)
        OpenCount.objects.all().delete()
        OpenCount.objects.bulk_create(counts)


def _is_large() -> bool:
    """In an index's order, or PostgreSQL might read through years of closed tickets."""
    ids = _open().most_urgent_first().values_list("pk")
    return bool(ids[MOST_COUNTED_LIVE : MOST_COUNTED_LIVE + 1])


def _take_if_due() -> None:
    if _claim():
        take_census()


def _claim() -> bool:
    """Of several web processes, one counts."""
    now = timezone.now()
    Census.objects.get_or_create(pk=1, defaults={"due_at": now})
    return bool(Census.objects.filter(due_at__lte=now).update(due_at=now + LEASE))


def _open() -> TicketQuerySet:
    return Ticket.objects.filter(status=Status.OPEN)


def _awake(now: datetime) -> Q:
    return Q(snoozed_until=None) | Q(snoozed_until__lte=now)


def _measures(now: datetime) -> dict[str, Aggregate]:
    """One pass over one index gives them all."""
    return {
        "total": Count("*"),
        "awake": Count("pk", filter=_awake(now)),
        "oldest": Min("created_at", filter=_awake(now)),
        "due_soon": Count("pk", filter=due_by(now + DUE_SOON)),
        "overdue": Count("pk", filter=due_by(now)),
    }


def _live_groups(user: User) -> list[Group]:
    now = timezone.now()
    rows = (
        _open()
        .visible_to(user)
        .values(*PLACE)
        .annotate(
            **_measures(now),
            mine=Count("pk", filter=Q(assignee=user) & _awake(now)),
            unassigned=Count("pk", filter=Q(assignee=None) & _awake(now)),
        )
    )
    return [Group(**row) for row in rows]


def _stored_groups(user: User) -> list[Group]:
    sums = {
        **{f"{name}_sum": Sum(name) for name in ("total", "awake", "due_soon", "overdue")},
        "mine": Sum("awake", filter=Q(assignee=user), default=0),
        "unassigned": Sum("awake", filter=Q(assignee=None), default=0),
        "earliest": Min("oldest"),
    }
    rows = OpenCount.objects.filter(in_sight_of(user)).values_list(*PLACE).annotate(**sums)
    return [Group(*row) for row in rows]
