"""Writes tickets a line at a time. Importing the result gives the same tickets."""

import csv
import json
from collections.abc import Iterator

from triage.tables import inert
from triage.tickets.models import Ticket, TicketQuerySet
from triage.tickets.wire import ready_for_wire, ticket_on_wire

CONTENT_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
TICKETS_AT_ONCE = 200


class _Echo:
    """Makes `csv.writer` hand each line back."""

    def write(self, line: str) -> str:
        return line


def export_lines(tickets: TicketQuerySet, *, format: str, base_url: str) -> Iterator[str]:
    each = ready_for_wire(tickets).iterator(chunk_size=TICKETS_AT_ONCE)
    if format == "jsonl":
        return (f"{_json(ticket_on_wire(ticket, base_url))}\n" for ticket in each)
    return _csv_lines(each, base_url)


def _csv_lines(tickets: Iterator[Ticket], base_url: str) -> Iterator[str]:
    # Quoted, or a spreadsheet that splits at semicolons could find a formula inside a text.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    yield writer.writerow(ticket_on_wire(Ticket(pk=0), base_url, with_tags=False).keys())
    for ticket in tickets:
        yield writer.writerow(map(_cell, ticket_on_wire(ticket, base_url).values()))


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        return _json(value) if value else ""
    return inert(value) if isinstance(value, str) else value


def _json(value: object) -> str:
    """Some readers of JSON Lines would end a line at these, if they were not escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
