"""Reads tickets for a list."""

from django.db.models.functions import Left

from triage.tickets.models import Ticket, TicketQuerySet


def rows_of(tickets: TicketQuerySet) -> list[Ticket]:
    """Takes a slice. Its ids are found first, so that sorting never touches ticket text."""
    ids = list(tickets.values_list("pk", flat=True))
    rows = (
        Ticket.objects.select_related("department", "assignee")
        .defer("body", "metadata", "stored_overrides")
        .annotate(excerpt=Left("body", 200))
        .in_bulk(ids)
    )
    return [rows[pk] for pk in ids if pk in rows]
