"""Writes tickets a line at a time. Importing the result gives the same tickets."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from triage.tables import inert
from triage.tickets.models import Tag, Ticket, TicketQuerySet
from triage.tickets.wire import ready_for_wire, ticket_on_wire

CONTENT_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
TICKETS_AT_ONCE = 200
# What `ticket_on_wire` reads. The other columns would take as long again.
READ_FIELDS = (
    *("external_id", "subject", "body", "requester", "metadata", "created_at", "status", "routing"),
    *("review_reasons", "priority", "due_at", "resolved_at", "snoozed_until", "merged_into"),
    *("department__key", "assignee__username"),
    *("judgment__model", "judgment__version", "judgment__answers"),
)

Record = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class _Echo:
    """Makes `csv.writer` hand each line back."""

    def write(self, line: str) -> str:
        return line


def export_lines(tickets: TicketQuerySet, *, format: str, base_url: str) -> Iterator[str]:
    records = _records(tickets, base_url)
    if format == "jsonl":
        return (f"{_json(record)}\n" for record in records)
    header = ticket_on_wire(Ticket(pk=0), base_url, with_tags=False).keys()
    # Quoted, or a spreadsheet that splits at semicolons could find a formula inside a text.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    return map(writer.writerow, chain([header], (map(_cell, each.values()) for each in records)))


def _records(tickets: TicketQuerySet, base_url: str) -> Iterator[Record]:
    # Prefetching the tags would build a QuerySet for every ticket.
    rows = ready_for_wire(tickets).prefetch_related(None).only(*READ_FIELDS)
    each = rows.iterator(TICKETS_AT_ONCE)
    while some := list(islice(each, TICKETS_AT_ONCE)):
        tags = _tags_of([ticket.pk for ticket in some])
        for ticket in some:
            yield ticket_on_wire(ticket, base_url, with_tags=False) | {"tags": tags[ticket.pk]}


def _tags_of(ids: list[int]) -> dict[int, list[str]]:
    tags = defaultdict(list)
    for pk, name in Tag.objects.filter(ticket__in=ids).values_list("ticket", "name"):
        tags[pk].append(name)
    return tags


def _cell(value: object) -> object:
    if isinstance(value, str):
        return inert(value)
    if isinstance(value, (dict, list)):
        return _json(value) if value else ""
    return value


def _json(value: object) -> str:
    """Some readers of JSON Lines would end a line at these, if they were not escaped."""
    text = _encode(value)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
