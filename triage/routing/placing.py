"""Applies the decision to a stored ticket. Every change of place goes through `place`."""

from collections.abc import Iterable

from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Conflict
from triage.prepared import Prepared, slot
from triage.routing.assigning import assign_soon, release_if_away, unassign
from triage.routing.decision import Decision, decide
from triage.routing.facts import facts_of
from triage.routing.journal import note_in_journal
from triage.routing.rule_effects import fire_rules
from triage.tickets.choices import UNFINISHED, Routing, Status
from triage.tickets.clock import keep_time
from triage.tickets.models import Event, Ticket
from triage.tickets.models.ticket import CHANGING_FIELDS

_LOCKED = Prepared(
    Ticket.objects.select_for_update().defer("body", "metadata").filter(pk=slot("pk"))
)
_OPEN_DEPARTMENTS = Prepared(Department.objects.open())


def lock(ticket_id: int) -> Ticket | None:
    """The ticket as it is now, ours alone until the transaction ends. None if it was deleted."""
    return _LOCKED.first(pk=ticket_id)


def lock_for_person(ticket_id: int) -> Ticket:
    """Every action locks through here, which is how it can be undone."""
    ticket = lock(ticket_id)
    if ticket is None:
        raise Conflict(f"Ticket #{ticket_id} has been deleted.")
    note_in_journal(ticket)
    return ticket


def lock_for_change(ticket_id: int, *, seen: int | None = None) -> Ticket:
    """Locks a ticket for a person, whose page showed revision `seen`."""
    ticket = lock_for_person(ticket_id)
    if seen is not None and seen != ticket.revision:
        event = ticket.events.exclude(actor="").last()
        did = "wrote to" if event and event.kind == Event.Kind.FOLLOWED_UP else "changed"
        raise Conflict(f"{event.actor if event else 'Someone'} {did} ticket {ticket} first.")
    ticket.revision += 1
    return ticket


def lock_all_for_change(ticket_ids: Iterable[int]) -> dict[int, Ticket]:
    """Always in one order, so that two people who each need both tickets cannot deadlock."""
    return {ticket_id: lock_for_change(ticket_id) for ticket_id in sorted(ticket_ids)}


def criteria_for(ticket: Ticket) -> Criteria:
    """A ticket is decided by the version that judged it, so publishing never moves it."""
    version = ticket.judgment.version if ticket.judgment else CriteriaVersion.objects.latest()
    return version.criteria


def decision_for(ticket: Ticket, departments: list[Department]) -> Decision:
    names = {department.key: department.name for department in departments}
    return decide(ticket.answers, facts_of(ticket, names), criteria_for(ticket))


def place(ticket: Ticket) -> None:
    """Decides again and saves. The caller holds the ticket's lock."""
    departments = _OPEN_DEPARTMENTS.all()
    if ticket.department_id not in {department.pk for department in departments}:
        _pass_to_heir(ticket)
    decision = decision_for(ticket, departments)
    before = _whereabouts(ticket)
    department = next((d for d in departments if d.key == decision.department), None)
    _move(ticket, department)
    ticket.routing, ticket.priority = decision.routing, decision.priority
    ticket.review_reasons = list(decision.doubts.values())
    _settle_status(ticket, decision)
    ticket.outcomes = _outcomes(ticket)
    # Reopening makes it this desk's own work.
    ticket.is_history &= ticket.status not in UNFINISHED
    if not ticket.is_history:
        fire_rules(ticket, decision)
        keep_time([ticket])
    ticket.is_counted = False
    ticket.save(update_fields=[*CHANGING_FIELDS, "is_history"])
    if _whereabouts(ticket) != before:
        Event.record(
            ticket,
            Event.Kind.DECIDED,
            routing=decision.routing,
            department=decision.department,
            department_name=department and department.name,
            priority=decision.priority.key,
            is_spam=decision.is_spam,
            reasons=ticket.review_reasons,
            explanation=decision.explanation,
        )
    assign_soon(ticket)


def _pass_to_heir(ticket: Ticket) -> None:
    """Unless a person has just sent it elsewhere. Nobody has read it, so there is no label."""
    old, person = ticket.department, ticket.overrides
    if not (old and old.heir) or person.is_spam or person.fits_a_department is False:
        return
    if person.department in (None, old.key):
        Event.record(
            ticket, Event.Kind.CHANGED, field="department", old=old.name, new=old.heir.name
        )
        ticket.override(department=old.heir.key, is_spam=False)
        ticket.revision += 1


def _settle_status(ticket: Ticket, decision: Decision) -> None:
    if decision.is_spam:
        ticket.set_status(Status.SPAM)
    elif ticket.status == Status.SPAM:
        ticket.set_status(Status.OPEN)
        release_if_away(ticket)
    elif ticket.status == Status.PENDING and decision.routing == Routing.REVIEW:
        # Reviewers are shown only open tickets, and no department's list has this one.
        Event.record(ticket, Event.Kind.CHANGED, field="status", old=ticket.status, new=Status.OPEN)
        ticket.set_status(Status.OPEN)


def _outcomes(ticket: Ticket) -> dict[str, str]:
    """For filters, which could not otherwise let a person's answer beat the model's."""
    judged = ticket.judgment.option_ids if ticket.judgment else {}
    return judged | ticket.overrides.said(criteria_for(ticket).roles)


def _move(ticket: Ticket, department: Department | None) -> None:
    if ticket.department_id != (department and department.pk):
        if ticket.department_id and not _keeps_assignee(ticket, department):
            unassign(ticket)
        ticket.snoozed_until = None
    ticket.department = department


def _keeps_assignee(ticket: Ticket, department: Department | None) -> bool:
    """Of a ticket that leaves its department. An assignee would keep it from other reviewers."""
    if not ticket.assignee:
        return True
    if department:
        return department.members.contains(ticket.assignee)
    return ticket.status == Status.RESOLVED or bool(ticket.overrides.is_spam)


def _whereabouts(ticket: Ticket) -> tuple[object, ...]:
    return (
        ticket.routing,
        ticket.department_id,
        ticket.priority,
        ticket.status,
        ticket.review_reasons,
    )
