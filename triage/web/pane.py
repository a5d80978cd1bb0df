"""Everything that the page shows of one ticket."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion, Department
from triage.routing.placing import criteria_for, decision_for
from triage.routing.queue.jobs import job_of
from triage.routing.reviewing.verdicts import verdicts_for
from triage.tickets.choices import Routing
from triage.tickets.models import Event, Note, Ticket
from triage.tickets.presence import colleagues_on, note_visit
from triage.tickets.requesters import other_tickets_of
from triage.web.answers import answers_of
from triage.web.listing import links_to
from triage.web.thread import Entry, thread_context

OTHERS_SHOWN = 5
DUPLICATES_SHOWN = 50


def pane_context(ticket: Ticket, user: User) -> dict[str, Any]:
    decision = decision_for(ticket, list(Department.objects.open()))
    criteria = CriteriaVersion.objects.latest().criteria
    doubts_urgency = criteria_for(ticket).roles.urgency in decision.doubts
    events = list(ticket.events.all())
    thread = thread_context(ticket, _duplicates_of(ticket))
    return {
        **onlookers_context(ticket, user),
        **thread,
        "stamp": _stamp_shown(ticket, events, thread["thread"]),
        "decision": decision,
        "urgency_to_ask": doubts_urgency and criteria.if_asked(criteria.roles.urgency),
        "verdicts": ticket.routing == Routing.REVIEW and verdicts_for(ticket),
        "answers": answers_of(ticket, criteria),
        "tags": list(ticket.tags.values_list("name", flat=True)),
        "events": events,
        "job": job_of(ticket),
        "others": links_to(other_tickets_of(ticket, user)[:OTHERS_SHOWN]),
    }


def onlookers_context(ticket: Ticket, user: User) -> dict[str, Any]:
    """What an open page keeps asking for. Asking also tells colleagues that it is open."""
    note_visit(ticket_id=ticket.pk, by=user)
    return {"ticket": ticket, "colleagues": colleagues_on([ticket.pk], but=user).get(ticket.pk)}


def stamp_of(ticket: Ticket) -> str:
    """Changes whenever the page would: with each event, note and try at sending a reply."""
    return _stamp(
        ticket.events.values_list("pk", flat=True),
        ticket.notes.values_list("pk", flat=True),
        ticket.messages.values_list("delivery__changed_at", flat=True),
    )


def _stamp_shown(ticket: Ticket, events: list[Event], thread: list[Entry]) -> str:
    """The same, from the rows that the page has already read."""
    own = [
        e.item for e in thread if not isinstance(e.item, Ticket) and e.item.ticket_id == ticket.pk
    ]
    return _stamp(
        (event.pk for event in events),
        (each.pk for each in own if isinstance(each, Note)),
        (each.delivery.changed_at for each in own if hasattr(each, "delivery")),
    )


def _stamp(events: Iterable[int], notes: Iterable[int], tries: Iterable[datetime | None]) -> str:
    tried_at = max((each.timestamp() for each in tries if each), default=0)
    return f"{max(events, default=0)}-{max(notes, default=0)}-{tried_at}"


def _duplicates_of(ticket: Ticket) -> list[Ticket]:
    duplicates = ticket.duplicates.all()
    return list(duplicates.order_by("pk")[:DUPLICATES_SHOWN]) if duplicates.exists() else []
