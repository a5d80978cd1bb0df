"""Gives tickets to the least loaded members of departments that ask for it.

A transaction here locks one person and then their tickets. Nothing that holds a ticket waits for a
person, so there is no deadlock.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, IntegerField, OuterRef, Subquery
from django.utils import timezone

from triage.accounts.models import Actor, User
from triage.criteria.models import Assignment, Department
from triage.inserting import insert_rows
from triage.tickets.choices import UNFINISHED, Status
from triage.tickets.models import Event, Ticket, TicketQuerySet

# Requests assign too, and must not be held up by a backlog. The sweep does the rest.
MOST_AT_ONCE = 25
LOOK_AHEAD = 200
NOT_BACK_WITHIN = timedelta(hours=1)


@dataclass(frozen=True)
class Seat:
    """A member who has room for one of a department's tickets."""

    user: User
    department_id: int
    load: int


def assign_soon(ticket: Ticket) -> None:
    """For a ticket that has just been placed and saved, which may need a person or free one."""
    holder = ticket.assignee
    if ticket.status in UNFINISHED and holder and not (holder.is_active or holder.is_sample):
        # It was reopened after its agent left.
        release(Ticket.objects.filter(pk=ticket.pk), user=holder, why="deactivated")
        ticket.assignee = None
    department = ticket.department
    if ticket.assignee or (department and department.assignment == Assignment.LEAST_LOADED):
        assign_on_commit()


def assign_on_commit() -> None:
    # Robust, because the caller's change is committed and the sweep will try again.
    transaction.on_commit(assign_waiting, robust=True)


def assign_waiting() -> None:
    """Most urgent first, then oldest. With nothing to assign, it takes no lock."""
    for _ in range(MOST_AT_ONCE):
        if not (match := _next_match()):
            return
        _assign(*match)


def _next_match() -> tuple[int, Seat] | None:
    if not (seats := _free_seats()):
        return None
    waiting = _unassigned().filter(department__in=list(seats)).most_urgent_first()
    tickets = dict(waiting.values_list("pk", "department")[:LOOK_AHEAD])
    released = _just_released(list(tickets))
    for ticket_id, department_id in tickets.items():
        for seat in seats[department_id]:
            if (ticket_id, str(seat.user)) not in released:
                return ticket_id, seat
    return None


def _free_seats() -> dict[int, list[Seat]]:
    """By department, the least loaded first. Of equals, whoever has waited longest is first."""
    memberships = Department.members.through.objects.filter(
        department__assignment=Assignment.LEAST_LOADED,
        department__is_retired=False,
        user__is_active=True,
        user__is_away=False,
    ).order_by(F("user__last_assigned_at").asc(nulls_first=True), "user_id")
    if not (members := list(memberships.select_related("user", "department"))):
        return {}
    most = max(member.department.capacity for member in members)
    loads = _loads({member.user_id for member in members}, up_to=most)
    seats = defaultdict(list)
    for member in sorted(members, key=lambda member: loads[member.user_id]):
        if (load := loads[member.user_id]) < member.department.capacity:
            seats[member.department_id].append(Seat(member.user, member.department_id, load))
    return seats


class _RowCount(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def _loads(user_ids: set[int], *, up_to: int) -> dict[int, int]:
    """Stops counting early, since a person can claim any number by hand."""
    # The order keeps the database to the index of one person's tickets.
    theirs = _workable().filter(assignee=OuterRef("pk")).most_urgent_first().values("pk")[:up_to]
    loads = User.objects.filter(pk__in=user_ids).values_list("pk", _RowCount(theirs))
    return dict.fromkeys(user_ids, up_to) | dict(loads)


def _just_released(ticket_ids: list[int]) -> set[tuple[int, str]]:
    """Each ticket that a person has just taken from someone, with that someone's name."""
    changes = Event.objects.filter(
        ticket__in=ticket_ids,
        created_at__gt=timezone.now() - NOT_BACK_WITHIN,
        data__field="assignee",
    ).exclude(actor="")
    return {(event.ticket_id, event.data["old"]) for event in changes if "why" not in event.data}


@transaction.atomic
def _assign(ticket_id: int, seat: Seat) -> None:
    """Does nothing if the person or the ticket has changed since the match was made."""
    available = User.objects.filter(pk=seat.user.pk, is_active=True, is_away=False)
    user = available.select_for_update(no_key=True).first()
    if not user or _loads({user.pk}, up_to=seat.load + 1)[user.pk] > seat.load:
        return
    ticket = _unassigned().filter(pk=ticket_id, department=seat.department_id)
    if ticket.update(assignee=user, is_counted=False):
        available.update(last_assigned_at=timezone.now())
        change = {"field": "assignee", "old": None, "new": str(user)}
        Event.objects.create(ticket_id=ticket_id, kind=Event.Kind.CHANGED, data=change)


def _workable() -> TicketQuerySet:
    return Ticket.objects.filter(status=Status.OPEN).awake()


def _unassigned() -> TicketQuerySet:
    return _workable().filter(assignee=None)


@transaction.atomic
def set_away(*, user: User, is_away: bool, by: User | None = None) -> int:
    """Gives the number of tickets released. Pending ones stay until they are reopened."""
    User.objects.filter(pk=user.pk).update(is_away=is_away)
    user.is_away = is_away
    assign_on_commit()
    if not is_away:
        return 0
    return release(Ticket.objects.filter(status=Status.OPEN), user=user, why="away", by=by or user)


def release_if_away(ticket: Ticket, *, by: Actor | None = None) -> None:
    """For a locked ticket that has just been reopened. People may reopen their own."""
    holder = ticket.assignee
    if ticket.status == Status.OPEN and holder and holder.is_away and holder != by:
        unassign(ticket, why="away")


def unassign(ticket: Ticket, **why: str) -> None:
    """The caller has locked the ticket, and saves it."""
    old, ticket.assignee = str(ticket.assignee), None
    Event.record(ticket, Event.Kind.CHANGED, None, field="assignee", old=old, new=None, **why)


def release(tickets: TicketQuerySet, *, user: User, why: str, by: User | None = None) -> int:
    """Takes from the person those of these tickets that are theirs, in the caller's transaction."""
    theirs = tickets.filter(assignee=user)
    # For the sake of the order, SQLite would otherwise read all that they have ever resolved.
    locked = theirs.filter(pk__in=theirs.values("pk")).order_by("pk").select_for_update()
    ids = list(locked.values_list("pk", flat=True))
    Ticket.objects.filter(pk__in=ids).update(assignee=None, is_counted=False)
    change = {"field": "assignee", "old": str(user), "new": None, "why": why}
    event = {"kind": Event.Kind.CHANGED, "actor": str(by or ""), "user_id": by and by.pk}
    insert_rows(Event, [{"ticket_id": pk, "data": change, **event} for pk in ids])
    return len(ids)
