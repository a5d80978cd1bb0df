"""Keeps the daily totals in step with the tickets.

Placing a ticket clears its `is_counted`. Counting takes out what the ticket added before and puts
in what it adds now, so the work follows the changes and not the size of the desk.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q, QuerySet

from triage.batches import repeat
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
from triage.inserting import insert_rows
from triage.locks import take_turns
from triage.reports.amounts import Step, amounts_of
from triage.reports.models import MEASURES, Contribution, DayTotal
from triage.sla.calendars import team_zone
from triage.tickets.models import Event, Judgment, Ticket

# A slice holds its tickets' locks, and on SQLite the one write lock.
SLICE = 250
# Totals are read, changed and written back, so only one transaction may be at it.
LOCK = "daily totals"
READ_FIELDS = (
    *("is_history", "earlier_miss_at", "expects_reply", "reply_missed_at", "replied_at"),
    *("created_at", "status", "routing", "department", "assignee", "merged_into"),
    *("resolved_at", "due_at", "breached_at", "judgment", "stored_overrides", "outcomes"),
)

# A day, a department's id and an assignee's id.
Place = tuple[date, int | None, int | None]
Changes = dict[Place, Counter[str]]


class Share(NamedTuple):
    """A `Contribution` as plain values, which are far quicker to make."""

    ticket_id: int | None
    department_id: int | None
    assignee_id: int | None
    zone: str
    amounts: dict[str, dict[str, int]]


def is_behind(*, by: int = 1) -> bool:
    """Whether at least that many changes have yet to be counted."""
    return any(rows[by - 1 :].exists() for rows in (_uncounted(), _outdated(team_zone())))


def _uncounted() -> QuerySet[Ticket]:
    return Ticket.objects.filter(is_counted=False)


def _outdated(zone: ZoneInfo) -> QuerySet[Contribution]:
    # Two ranges can use the index, which "not equal" cannot.
    return Contribution.objects.filter(Q(ticket=None) | Q(zone__lt=zone.key) | Q(zone__gt=zone.key))


@transaction.atomic
def count_slice() -> int:
    """Counts some of what has changed, and says how much."""
    take_turns(LOCK)
    zone = team_zone()
    outdated = list(_outdated(zone).values_list("pk", "ticket")[:SLICE])
    changed = list(_uncounted().order_by("-pk").values_list("pk", flat=True)[:SLICE])
    tickets = _lock(changed + [ticket for _, ticket in outdated if ticket])
    deleted = [pk for pk, ticket in outdated if not ticket]

    ids = [ticket.pk for ticket in tickets]
    old = Contribution.objects.filter(Q(ticket__in=ids) | Q(pk__in=deleted))
    new = shares_of(tickets, zone)
    apply_changes(difference(stored_shares(old), new))
    old.delete()
    insert_rows(Contribution, [share._asdict() for share in new])
    _uncounted().filter(pk__in=ids).update(is_counted=True)
    return len(tickets) + len(deleted)


def catch_up(*, seconds: float) -> None:
    repeat(lambda: count_slice() >= SLICE, seconds=seconds)


def _lock(ids: Sequence[int]) -> list[Ticket]:
    """A ticket that someone is changing keeps its mark, and is left for the next slice."""
    tickets = Ticket.objects.select_for_update(skip_locked=True).filter(pk__in=ids)
    return list(tickets.only(*READ_FIELDS))


def stored_shares(contributions: QuerySet[Contribution]) -> Iterator[Share]:
    return map(Share._make, contributions.values_list(*Share._fields).iterator())


def shares_of(tickets: Sequence[Ticket], zone: ZoneInfo) -> list[Share]:
    # Imported history was another desk's work.
    tickets = [ticket for ticket in tickets if not ticket.is_history]
    steps, criteria = _steps(tickets), _criteria(tickets)
    return [_share(ticket, steps[ticket.pk], criteria[ticket.pk], zone) for ticket in tickets]


def _share(ticket: Ticket, steps: list[Step], criteria: Criteria, zone: ZoneInfo) -> Share:
    days: dict[str, dict[str, int]] = {}
    for moment, amounts in amounts_of(ticket, steps, criteria):
        sums = days.setdefault(moment.astimezone(zone).date().isoformat(), {})
        for measure, amount in amounts.items():
            sums[measure] = sums.get(measure, 0) + amount
    return Share(ticket.pk, ticket.department_id, ticket.assignee_id, zone.key, days)


def _steps(tickets: Sequence[Ticket]) -> dict[int, list[Step]]:
    ids = [ticket.pk for ticket in tickets]
    decisions = Event.objects.filter(ticket__in=ids, kind=Event.Kind.DECIDED)
    steps = defaultdict(list)
    for ticket_id, at, data in decisions.values_list("ticket", "created_at", "data"):
        steps[ticket_id].append(Step(at, data["routing"], data["department"], data["is_spam"]))
    return steps


def _criteria(tickets: Sequence[Ticket]) -> dict[int, Criteria]:
    """By ticket, as `criteria_for` gives them, but in three queries for all."""
    judged = Judgment.objects.filter(pk__in=[ticket.judgment_id for ticket in tickets])
    numbers = dict(judged.values_list("pk", "version"))
    versions = CriteriaVersion.objects.in_bulk(set(numbers.values()))
    by_judgment: dict[int | None, Criteria] = {
        pk: versions[n].criteria for pk, n in numbers.items()
    }
    latest = CriteriaVersion.objects.latest().criteria
    return {ticket.pk: by_judgment.get(ticket.judgment_id, latest) for ticket in tickets}


def difference(old: Iterable[Share], new: Iterable[Share]) -> Changes:
    changes: Changes = defaultdict(Counter)
    for shares, tally in ((old, Counter.subtract), (new, Counter.update)):
        for share in shares:
            for day, amounts in share.amounts.items():
                place = (date.fromisoformat(day), share.department_id, share.assignee_id)
                tally(changes[place], amounts)
    return {place: change for place, change in changes.items() if any(change.values())}


def apply_changes(changes: Changes) -> None:
    """Replaces each changed place's rows by one, or by none if nothing is left there."""
    same_days = DayTotal.objects.filter(day__in={day for day, _, _ in changes})
    places = same_days.values_list("pk", "day", "department", "assignee")
    replaced = DayTotal.objects.filter(pk__in=[row[0] for row in places if row[1:] in changes])
    for place, sums in sums_of(replaced):
        changes[place].update(sums)
    replaced.delete()
    rows = [
        {"day": day, "department_id": department, "assignee_id": assignee, **sums}
        for (day, department, assignee), sums in changes.items()
        if any(sums.values())
    ]
    insert_rows(DayTotal, rows)


def sums_of(totals: QuerySet[DayTotal]) -> Iterator[tuple[Place, dict[str, int]]]:
    rows = totals.values_list("day", "department", "assignee", *MEASURES)
    for day, department, assignee, *sums in rows.iterator():
        yield (day, department, assignee), dict(zip(MEASURES, sums, strict=True))
