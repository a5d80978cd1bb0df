"""Reads the history of tickets for what webhooks are told about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Prefetch, Q

from triage.similarity.models import Incident
from triage.tickets.choices import SAMPLE_SOURCE, Routing, Status
from triage.tickets.models import Event, Label, Ticket, TicketQuerySet
from triage.tickets.wire import ready_for_wire, state_on_wire, time_on_wire
from triage.webhooks.models import Delivery, Topic, Webhook

MAY_BE_NEWS = Q(
    kind__in=[Event.Kind.DECIDED, Event.Kind.LABELLED, Event.Kind.BREACHED, Event.Kind.UNDONE]
) | Q(kind=Event.Kind.CHANGED, data__field="status")
FRESH_BREACH = timedelta(hours=1)


@dataclass(frozen=True)
class News:
    cause: str
    topic: Topic
    happened_at: datetime
    ticket_id: int
    ticket_state: dict[str, Any]
    details: dict[str, Any]
    is_from_import: bool = False

    def delivery_to(self, webhook: Webhook) -> Delivery:
        stored = {name: value for name, value in vars(self).items() if name != "is_from_import"}
        return Delivery(webhook=webhook, **stored)

    def is_for(self, webhook: Webhook) -> bool:
        if self.is_from_import and not webhook.is_signed:
            return False  # People read a channel, and one file would flood it.
        is_recent = self.happened_at >= webhook.on_since
        return is_recent and self.topic in webhook.topics and webhook.wants(self.ticket_state)


def real_tickets() -> TicketQuerySet:
    return Ticket.objects.filter(is_history=False).exclude(source=SAMPLE_SOURCE)


def news_in(events: Sequence[Event]) -> Iterator[News]:
    decisions = Event.objects.filter(kind=Event.Kind.DECIDED)
    tickets = (
        _without_text(real_tickets())
        .prefetch_related(Prefetch("events", decisions), "labels__version", "judgment__version")
        .in_bulk({event.ticket_id for event in events})
    )
    for event in events:
        if (ticket := tickets.get(event.ticket_id)) and (told := _told_by(event, ticket)):
            (topic, details), state = told, _state_after(event, ticket)
            yield News(
                cause=f"event {event.pk}",
                topic=topic,
                happened_at=event.created_at,
                ticket_id=ticket.pk,
                ticket_state=state,
                details=details,
                is_from_import=ticket.is_backlog and _comes_in_bulk(event),
            )


def news_of(incident: Incident, webhook: Webhook) -> News | None:
    """Counts only the tickets that pass the webhook's filters, and shows the most typical."""
    members = _without_text(real_tickets().filter(incident_member__incident=incident))
    typical_first = members.order_by("-incident_member__typicality", "pk")
    tickets = [ticket for ticket in typical_first if webhook.wants(state_on_wire(ticket))]
    if incident.dismissed_at or not tickets:
        return None
    about = {
        "id": incident.pk,
        "started_at": time_on_wire(incident.started_at),
        "ticket_ids": sorted(ticket.pk for ticket in tickets),
    }
    return News(
        cause=f"incident {incident.pk}",
        topic=Topic.INCIDENT,
        happened_at=incident.last_arrival_at,
        ticket_id=tickets[0].pk,
        ticket_state=state_on_wire(tickets[0]),
        details={"incident": about},
    )


def _without_text(tickets: TicketQuerySet) -> TicketQuerySet:
    return ready_for_wire(tickets).defer("subject", "body", "metadata")


def _told_by(event: Event, ticket: Ticket) -> tuple[Topic, dict[str, Any]] | None:
    """The topic, and what its payload has beside the ticket."""
    data, by = event.data, event.actor or None
    is_open = ticket.status == Status.OPEN
    match event.kind:
        case Event.Kind.DECIDED:
            before = _decision_before(event, ticket)
            has_moved = any(before.get(name) != data[name] for name in ("department", "priority"))
            if data["department"] and has_moved:
                return Topic.ROUTED, {}
            if is_open and data["routing"] == Routing.REVIEW != before.get("routing"):
                return Topic.NEEDS_REVIEW, {}
        case Event.Kind.LABELLED if answers := _corrections_in(event, ticket):
            return Topic.CORRECTED, {"by": by, "answers": answers}
        case Event.Kind.CHANGED if data["new"] == Status.RESOLVED:
            return Topic.RESOLVED, {"by": by}
        case Event.Kind.CHANGED if data["old"] == Status.RESOLVED:
            if is_open and ticket.routing == Routing.REVIEW:
                return Topic.NEEDS_REVIEW, {}
        case Event.Kind.UNDONE if "status" in data["fields"] and ticket.status == Status.RESOLVED:
            return Topic.RESOLVED, {"by": by}
        case Event.Kind.BREACHED:
            due_at = time_on_wire(datetime.fromisoformat(data["due_at"]))
            return Topic.BREACHED, {"target": data.get("target", "resolution"), "due_at": due_at}
    return None


def _comes_in_bulk(event: Event) -> bool:
    """An import's tickets are all routed at once, and the old ones are all overdue at once."""
    if event.kind == Event.Kind.BREACHED:
        return event.created_at - datetime.fromisoformat(event.data["due_at"]) > FRESH_BREACH
    return event.kind == Event.Kind.DECIDED


def _state_after(event: Event, ticket: Ticket) -> dict[str, Any]:
    """A decision says where it put the ticket, which may have moved on since."""
    state = state_on_wire(ticket)
    if event.kind == Event.Kind.DECIDED:
        state |= {name: event.data[name] for name in ("routing", "department", "priority")}
        state["review_reasons"] = event.data["reasons"]
    return state


def _decision_before(event: Event, ticket: Ticket) -> dict[str, Any]:
    earlier = [each.data for each in ticket.events.all() if each.pk < event.pk]
    return earlier[-1] if earlier else {}


def _corrections_in(event: Event, ticket: Ticket) -> dict[str, str]:
    """The answers that differ from those in force before, as the API takes them for labels."""
    labels = sorted(ticket.labels.all(), key=lambda label: label.pk)
    earlier = [label for label in labels if label.event_id < event.pk]
    undone = {label.supersedes_id for label in earlier}
    judged = ticket.judgment.option_ids if ticket.judgment else {}
    before = judged | {
        label.criterion: label.option
        for label in earlier
        if label.option and label.pk not in undone
    }
    return {
        label.criterion: _outcome_of(label)
        for label in labels
        if label.event_id == event.pk and label.option != before.get(label.criterion)
    }


def _outcome_of(label: Label) -> str:
    options = label.version.criteria[label.criterion].by_outcome
    return next(outcome for outcome, option in options.items() if option.id == label.option)
