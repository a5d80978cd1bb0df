"""Open tickets by department and priority, as one person may see them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from triage.accounts.models import User
from triage.criteria.models import Department
from triage.reports.census import Group, groups_for
from triage.tickets.choices import PRIORITIES, Priority, Routing

REVIEW_PATIENCE = timedelta(hours=1)


@dataclass
class Tally:
    count: int = 0
    oldest: datetime | None = None

    def add(self, count: int, oldest: datetime) -> None:
        self.count += count
        self.oldest = min(oldest, self.oldest or oldest)


@dataclass
class Row:
    department: Department
    total: Tally = field(default_factory=Tally)
    cells: dict[str, Tally] = field(default_factory=lambda: {key: Tally() for key in PRIORITIES})


@dataclass
class Board:
    """Snoozed tickets count only as that, and among those that are due.

    `counted_at` is None unless the counts are older than the page.
    """

    counted_at: datetime | None = None
    rows: list[Row] = field(default_factory=list)
    mine: int = 0
    unassigned: int = 0
    snoozed: int = 0
    due_soon: int = 0
    overdue: int = 0
    overdue_in_review: int = 0
    by_routing: dict[str, Tally] = field(
        default_factory=lambda: {routing: Tally() for routing in Routing.values}
    )

    def add(self, group: Group) -> None:
        if group.awake:
            self.by_routing[group.routing].add(group.awake, group.oldest)
        self.mine += group.mine
        self.unassigned += group.unassigned
        self.snoozed += group.total - group.awake
        self.due_soon += group.due_soon
        self.overdue += group.overdue
        if group.routing == Routing.REVIEW:
            self.overdue_in_review += group.overdue

    @property
    def open_count(self) -> int:
        return sum(tally.count for tally in self.by_routing.values())

    @property
    def judged_count(self) -> int:
        return self.open_count - self.by_routing[Routing.WAITING].count

    @property
    def share_routed_by_itself(self) -> float | None:
        return (
            self.by_routing[Routing.AUTO].count / self.judged_count if self.judged_count else None
        )

    @property
    def review_is_late(self) -> bool:
        oldest = self.by_routing[Routing.REVIEW].oldest
        return oldest is not None and timezone.now() - oldest > REVIEW_PATIENCE


def board_for(user: User) -> Board:
    groups, counted_at = groups_for(user)
    board = Board(counted_at)
    memberships = Department.members.through.objects.filter(user=user, department=OuterRef("pk"))
    departments: Iterable[Any] = Department.objects.annotate(is_own=Exists(memberships))
    rows = {department.pk: Row(department) for department in departments}
    for group in groups:
        board.add(group)
        if group.awake and (row := rows.get(group.department)):
            row.total.add(group.awake, group.oldest)
            row.cells[Priority(group.priority).key].add(group.awake, group.oldest)
    own = {department.pk for department in departments if department.is_own}
    board.rows = [
        row
        for pk, row in rows.items()
        if row.total.count or (not row.department.is_retired and (user.is_admin or pk in own))
    ]
    return board
