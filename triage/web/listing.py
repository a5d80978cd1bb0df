"""Reads tickets for a list."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models.functions import Left

from triage.tickets.models import Tag, Ticket, TicketQuerySet

TAGS_LISTED = 2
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
        .in_bulk(ids)
    )
    # A prefetch would cost three times as much, and most rows have no tag.
    tags = defaultdict(list)
    for pk, name in Tag.objects.filter(ticket__in=ids).values_list("ticket", "name"):
        tags[pk].append(name)
    for pk, row in rows.items():
        row.listed_tags = tags[pk][:TAGS_LISTED]  # type: ignore[attr-defined]
    return [rows[pk] for pk in ids if pk in rows]


def links_to(tickets: TicketQuerySet) -> list[Ticket]:
    """Only enough to name each. For a few tickets that an index gives in order."""
    return list(_with_excerpts(tickets.only("subject", "status")))


def _with_excerpts(tickets: TicketQuerySet) -> TicketQuerySet:
    return tickets.annotate(excerpt=Left("body", 200))
