"""Keeps the daily totals in step with the tickets.

Placing a ticket clears its `is_counted`. Counting takes out what the ticket added before and puts
in what it adds now, so the work follows the changes and not the size of the desk.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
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

    old = Contribution.objects.filter(Q(ticket__in=tickets) | Q(pk__in=deleted))
    # Imported history was another desk's work.
    new = _contributions([ticket for ticket in tickets if not ticket.is_history], zone)
    apply_changes(difference(list(old), new))
    old.delete()
    Contribution.objects.bulk_create(new)
    _uncounted().filter(pk__in=[ticket.pk for ticket in tickets]).update(is_counted=True)
    return len(tickets) + len(deleted)


def start_over() -> None:
    """Forgets every total, and marks every ticket to be counted again."""
    with transaction.atomic():
        take_turns(LOCK)
        DayTotal.objects.all().delete()
        Contribution.objects.all().delete()
    last = Ticket.objects.aggregate(last=Max("pk"))["last"] or 0
    for first in range(0, last + 1, SLICE):
        Ticket.objects.filter(pk__gte=first, pk__lt=first + SLICE).update(is_counted=False)


def _lock(ids: Sequence[int]) -> list[Ticket]:
    """A ticket that someone is changing keeps its mark, and is left for the next slice."""
    tickets = Ticket.objects.select_for_update(skip_locked=True).filter(pk__in=ids)
    return list(tickets.only(*READ_FIELDS))


def _contributions(tickets: Sequence[Ticket], zone: ZoneInfo) -> list[Contribution]:
    steps, criteria = _steps(tickets), _criteria(tickets)
    contributions = []
    for ticket in tickets:
        days: dict[str, Counter[str]] = defaultdict(Counter)
        for moment, amounts in amounts_of(ticket, steps[ticket.pk], criteria[ticket.pk]):
            days[moment.astimezone(zone).date().isoformat()].update(amounts)
        contributions.append(
            Contribution(
                ticket_id=ticket.pk,
                department_id=ticket.department_id,
                assignee_id=ticket.assignee_id,
                zone=zone.key,
                amounts=days,
            )
        )
    return contributions


def _steps(tickets: Sequence[Ticket]) -> dict[int, list[Step]]:
    decisions = Event.objects.filter(ticket__in=tickets, kind=Event.Kind.DECIDED)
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


def difference(
    old: Sequence[Contribution], new: Sequence[Contribution]
) -> dict[Place, Counter[str]]:
    changes: dict[Place, Counter[str]] = defaultdict(Counter)
    for contributions, tally in ((old, Counter.subtract), (new, Counter.update)):
        for each in contributions:
            for day, amounts in each.amounts.items():
                place = (date.fromisoformat(day), each.department_id, each.assignee_id)
                tally(changes[place], amounts)
    return {place: change for place, change in changes.items() if any(change.values())}


def apply_changes(changes: dict[Place, Counter[str]]) -> None:
    """Replaces each changed place's rows by one, or by none if nothing is left there."""
    same_days = DayTotal.objects.filter(day__in={day for day, _, _ in changes})
    places = same_days.values_list("pk", "day", "department", "assignee")
    replaced = DayTotal.objects.filter(pk__in=[row[0] for row in places if row[1:] in changes])
    for total in replaced:
        place = (total.day, total.department_id, total.assignee_id)
        changes[place].update({measure: getattr(total, measure) for measure in MEASURES})
    replaced.delete()
    DayTotal.objects.bulk_create(
        DayTotal(day=day, department_id=department, assignee_id=assignee, **sums)
        for (day, department, assignee), sums in changes.items()
        if any(sums.values())
    )
