"""What an imported ticket brings from the desk where it was before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from django.utils import timezone

from triage.criteria.models import CriteriaVersion, Department
from triage.inserting import insert_rows
from triage.learning.drawing import first_of_their_text
from triage.routing.actions.labelling import overrides_for, read_answers
from triage.tickets.choices import UNFINISHED, Priority, Routing, Status
from triage.tickets.models import Event, Label, SpotCheck, Tag, Ticket

IMPORTER = "An import"
NOT_JUDGED = "It was imported as already solved."


@dataclass(frozen=True)
class Said:
    """People's answers about a ticket, read once for all the rows that give the same ones."""

    version: CriteriaVersion
    answers: dict[str, str]
    event_data: dict[str, Any]
    overrides: dict[str, Any]

    @classmethod
    def read(cls, answers: Mapping[str, str], version: CriteriaVersion) -> Self:
        chosen = read_answers(version.criteria, answers)
        said = {criterion.key: option.id for criterion, option in chosen}
        overrides: dict[str, Any] = {"answers": said or None}
        for criterion, option in chosen:
            overrides |= overrides_for(version.criteria, criterion, option)
        return cls(
            version,
            answers=said,
            event_data={
                "answers": [[criterion.name, option.title] for criterion, option in chosen]
            },
            overrides={name: value for name, value in overrides.items() if value is not None},
        )


@dataclass(frozen=True, kw_only=True)
class Prior:
    """`department` is where it was. Only if `said` names it too did a person put it there."""

    said: Said
    status: Status
    department: Department | None
    priority: Priority | None
    assignee_id: int | None
    tags: Sequence[str]
    created_at: datetime | None
    resolved_at: datetime | None
    snoozed_until: datetime | None
    is_held_out: bool
    source: str = ""  # Only if it is not that of the others in its batch.


def restore(ticket: Ticket, prior: Prior) -> None:
    """Puts a new ticket where `place` would, without the queries that would take for each."""
    overrides = dict(prior.said.overrides)
    ticket.source = prior.source or ticket.source
    ticket.created_at = prior.created_at or ticket.created_at
    ticket.status = Status.SPAM if overrides.get("is_spam") else prior.status
    ticket.outcomes, ticket.assignee_id = prior.said.answers, prior.assignee_id
    if prior.priority is not None:
        ticket.priority = overrides["priority"] = prior.priority.value
    elif overrides.get("is_urgent"):
        ticket.priority = Priority.URGENT
    if ticket.status == Status.SPAM:
        ticket.routing, overrides["is_spam"] = Routing.CONFIRMED, True
    elif prior.department:
        ticket.department_id = prior.department.pk
        ticket.routing = Routing.CONFIRMED if "department" in overrides else Routing.AUTO
    if ticket.status not in UNFINISHED:
        _close(ticket, prior, overrides)
    elif ticket.can_snooze:
        ticket.snoozed_until = prior.snoozed_until
    ticket.stored_overrides = overrides


def _close(ticket: Ticket, prior: Prior, overrides: dict[str, Any]) -> None:
    """It must stay where it is without a judgment, also if it is reopened."""
    ticket.is_history = ticket.is_counted = True
    ticket.failure, ticket.paused_at = NOT_JUDGED, ticket.created_at
    if ticket.status == Status.RESOLVED:
        ticket.resolved_at = prior.resolved_at or ticket.created_at
        overrides["is_spam"] = False
    if prior.is_held_out:
        overrides["priority"] = int(ticket.priority)  # A hosted model will judge it after all.
    if prior.department:
        overrides["department"] = prior.department.key
    elif ticket.routing == Routing.WAITING:
        ticket.routing = Routing.REVIEW


def store_priors(pasts: Sequence[tuple[Ticket, Prior]]) -> None:
    """For tickets just stored, in the same transaction."""
    insert_rows(
        Tag, [{"ticket_id": t.pk, "name": name} for t, prior in pasts for name in prior.tags]
    )
    _label([(ticket, prior.said) for ticket, prior in pasts if prior.said.answers])
    if drawn := {ticket: prior.said for ticket, prior in pasts if prior.is_held_out}:
        _hold_out(drawn)


def _label(answered: Sequence[tuple[Ticket, Said]]) -> None:
    event = {"kind": Event.Kind.LABELLED, "actor": IMPORTER, "is_handled": True}
    events = [event | {"ticket_id": t.pk, "data": said.event_data} for t, said in answered]
    labels = [
        {
            "ticket_id": ticket.pk,
            "event_id": event_id,
            "version_id": said.version.number,
            "origin": Label.Origin.IMPORT,
            "criterion": key,
            "option": option,
        }
        for (ticket, said), event_id in zip(answered, insert_rows(Event, events), strict=True)
        for key, option in said.answers.items()
    ]
    insert_rows(Label, labels)


def _hold_out(drawn: Mapping[Ticket, Said]) -> None:
    SpotCheck.objects.bulk_create(
        SpotCheck(
            ticket=ticket,
            answers=drawn[ticket].answers,
            version=drawn[ticket].version,
            answered_at=timezone.now(),
        )
        for ticket in first_of_their_text(list(drawn))
    )
