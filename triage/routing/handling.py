"""What people do to a ticket, apart from answering its criteria."""

from django.db import transaction

from triage.accounts.models import Actor, Role, User
from triage.criteria.models import CriteriaVersion
from triage.errors import Conflict, Forbidden
from triage.routing.labelling import add_labels
from triage.routing.placing import lock_for_change, place
from triage.tickets.choices import Priority, Status
from triage.tickets.models import Event, Ticket


@transaction.atomic
def claim_ticket(*, ticket: Ticket, by: User) -> Ticket:
    ticket = lock_for_change(ticket.pk)
    if ticket.assignee not in (None, by):
        raise Conflict(f"{ticket.assignee} has already claimed ticket {ticket}.")
    _assign(ticket, by, by=by)
    place(ticket)
    return ticket


@transaction.atomic
def assign_ticket(
    *, ticket: Ticket, assignee: User | None, by: Actor, seen: int | None = None
) -> Ticket:
    _require_agent(by, "assignee")
    ticket = lock_for_change(ticket.pk, seen=seen)
    _assign(ticket, assignee, by=by)
    place(ticket)
    return ticket


@transaction.atomic
def set_priority(
    *, ticket: Ticket, priority: Priority, by: Actor, seen: int | None = None
) -> Ticket:
    _require_agent(by, "priority")
    ticket = lock_for_change(ticket.pk, seen=seen)
    _record(ticket, by, "priority", old=ticket.priority_key, new=priority.key)
    ticket.override(priority=priority)
    place(ticket)
    return ticket


@transaction.atomic
def set_status(*, ticket: Ticket, status: Status, by: Actor, seen: int | None = None) -> Ticket:
    ticket = lock_for_change(ticket.pk, seen=seen)
    if status == Status.SPAM or (ticket.status == Status.SPAM and status != Status.RESOLVED):
        answer_spam(ticket, status == Status.SPAM, by=by)
    change_status(ticket, status, by=by)
    place(ticket)
    return ticket


def change_status(ticket: Ticket, status: Status, *, by: Actor) -> None:
    """Changes a locked ticket. The caller places it."""
    if status not in (ticket.status, Status.SPAM):
        _keep_out_of_spam(ticket)
        _record(ticket, by, "status", old=ticket.status, new=status)
        ticket.set_status(status)


def answer_spam(ticket: Ticket, is_spam: bool, *, by: Actor) -> None:
    """Moving into or out of spam answers the spam question, if the criteria have one."""
    if key := CriteriaVersion.objects.latest().criteria.roles.spam:
        add_labels(ticket, {key: is_spam}, by=by)
    else:
        add_labels(ticket, {}, by=by)
        ticket.override(is_spam=is_spam)


def _assign(ticket: Ticket, assignee: User | None, *, by: Actor) -> None:
    if assignee and ticket.status != Status.SPAM:
        _keep_out_of_spam(ticket)
    if assignee != ticket.assignee:
        old, new = (str(user) if user else None for user in (ticket.assignee, assignee))
        _record(ticket, by, "assignee", old=old, new=new)
        ticket.assignee = assignee


def _keep_out_of_spam(ticket: Ticket) -> None:
    """The model's answer, early or late, must not take a ticket out of a person's hands."""
    if ticket.judgment_id is None or ticket.status == Status.SPAM:
        ticket.override(is_spam=False)


def _record(ticket: Ticket, by: Actor, field: str, *, old: str | None, new: str | None) -> None:
    Event.record(ticket, Event.Kind.CHANGED, by, field=field, old=old, new=new)


def _require_agent(actor: Actor, field: str) -> None:
    if actor.role == Role.INTAKE:
        raise Forbidden(f"An intake key cannot change the {field}.", field=field)
