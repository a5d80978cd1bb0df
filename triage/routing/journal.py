"""Notes how tickets stood when an action locked them, so that none needs an undo of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel

from triage.tickets.choices import Status
from triage.tickets.models import Ticket


class Snapshot(BaseModel):
    """What a person's action can alter. The rest of a ticket is decided from this."""

    status: Status
    resolved_at: datetime | None
    department_id: int | None
    assignee_id: int | None
    snoozed_until: datetime | None
    merged_into_id: int | None
    due_at: datetime | None
    paused_at: datetime | None
    paused_for: timedelta
    is_escalated: bool
    # With defaults, since a step that was stored without these can still be undone.
    is_history: bool = False
    restarted_at: datetime | None = None
    stored_overrides: dict[str, Any]
    tags: frozenset[str]

    @classmethod
    def of(cls, ticket: Ticket) -> "Snapshot":
        fields = {name: getattr(ticket, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"tags": ticket.tags.values_list("name", flat=True)})


class Entry(BaseModel):
    ticket_id: int
    last_event_id: int
    before: Snapshot


_journal: ContextVar[dict[int, Entry] | None] = ContextVar("journal", default=None)


@contextmanager
def keeping_journal() -> Iterator[dict[int, Entry]]:
    """Gives an entry for each ticket that is locked for a person meanwhile, by its id."""
    entries: dict[int, Entry] = {}
    token = _journal.set(entries)
    try:
        yield entries
    finally:
        _journal.reset(token)


def note_in_journal(ticket: Ticket) -> None:
    entries = _journal.get()
    if entries is not None and ticket.pk not in entries:
        entries[ticket.pk] = Entry(
            ticket_id=ticket.pk,
            last_event_id=ticket.events.values_list("pk", flat=True).last() or 0,
            before=Snapshot.of(ticket),
        )
