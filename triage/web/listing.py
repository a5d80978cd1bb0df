"""Reads tickets for a list."""

from collections.abc import Iterable

from django.db.models import Prefetch
from django.db.models.functions import Left

from triage.tickets.models import Ticket, TicketQuerySet

ROW_FIELDS = (
    *("subject", "source", "created_at", "revision", "review_reasons"),
    *("status", "routing", "priority", "snoozed_until", "due_at", "reply_due_at"),
    *("department__name", "assignee__name", "assignee__username"),
)


def rows_of(tickets: TicketQuerySet) -> list[Ticket]:
    """Takes a slice. Its ids are found first, so that sorting never touches ticket text."""
    return rows_with(tickets.values_list("pk", flat=True))


def rows_with(ids: Iterable[int]) -> list[Ticket]:
    if not (ids := list(ids)):
        return []
    rows = (
        _with_excerpts(Ticket.objects.only(*ROW_FIELDS))
        .select_related("department", "assignee")
        .prefetch_related(Prefetch("tags", to_attr="listed_tags"))
        .in_bulk(ids)
    )
    return [rows[pk] for pk in ids if pk in rows]


def links_to(tickets: TicketQuerySet) -> list[Ticket]:
    """Only enough to name each. For a few tickets that an index gives in order."""
    return list(_with_excerpts(tickets.only("subject", "status")))


def _with_excerpts(tickets: TicketQuerySet) -> TicketQuerySet:
    return tickets.annotate(excerpt=Left("body", 200))
