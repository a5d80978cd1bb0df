"""A ticket as other programs get it: from the API, in a webhook and in an export."""

from datetime import UTC, datetime
from typing import Any

from triage.tickets.models import Judgment, Ticket, TicketQuerySet


def ready_for_wire(tickets: TicketQuerySet) -> TicketQuerySet:
    """Fetches what `ticket_on_wire` reads, in two queries for any number of tickets."""
    return tickets.select_related("department", "assignee", "judgment").prefetch_related("tags")


def ticket_on_wire(ticket: Ticket, base_url: str, *, with_tags: bool = True) -> dict[str, Any]:
    """`base_url` has no trailing slash. Without `with_tags`, tags are null and cost no query."""
    return arrival_on_wire(ticket, base_url) | state_on_wire(ticket, with_tags=with_tags)


def arrival_on_wire(ticket: Ticket, base_url: str) -> dict[str, Any]:
    """The part that never changes."""
    return {
        "id": ticket.pk,
        "url": base_url + ticket.get_absolute_url(),
        "external_id": ticket.external_id,
        "subject": ticket.subject,
        "body": ticket.body,
        "requester": ticket.requester,
        "metadata": ticket.metadata,
        "created_at": time_on_wire(ticket.created_at),
    }


def state_on_wire(ticket: Ticket, *, with_tags: bool = True) -> dict[str, Any]:
    """The part that changes, which holds none of the customer's text."""
    return {
        "status": str(ticket.status),
        "routing": str(ticket.routing),
        "review_reasons": ticket.review_reasons,
        "department": ticket.department.key if ticket.department else None,
        "priority": ticket.priority_key,
        "assignee": ticket.assignee.username if ticket.assignee else None,
        "due_at": time_on_wire(ticket.due_at),
        "resolved_at": time_on_wire(ticket.resolved_at),
        "snoozed_until": time_on_wire(ticket.snoozed_until if ticket.is_snoozed else None),
        "merged_into": ticket.merged_into_id,
        "tags": [tag.name for tag in ticket.tags.all()] if with_tags else None,
        "judgment": _judgment_on_wire(ticket.judgment) if ticket.judgment else None,
    }


def time_on_wire(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def _judgment_on_wire(judgment: Judgment) -> dict[str, Any]:
    return {
        "model": judgment.model,
        "criteria_version": judgment.version_id,
        "answers": judgment.answers,
    }
