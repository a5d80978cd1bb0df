"""A file of any format as named columns and a stream of records."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from triage.errors import Refused
from triage.tables import Table
from triage.text import storable

MAX_COLUMNS = 2000
MAX_NAME = 200


class Record(NamedTuple):
    """Has only the cells that are filled. They are text, except in JSON."""

    line: int
    cells: dict[str, Any]
    fault: str = ""


class Sheet(NamedTuple):
    columns: list[str]
    records: Iterator[Record]


def sheet_of(table: Table) -> Sheet:
    columns = column_names(table.header)
    records = (
        Record(line, {n: c for n, c in zip(columns, cells, strict=False) if c}, as_sentence(fault))
        for line, cells, fault in table.rows
    )
    return Sheet(columns, records)


def column_names(header: Iterable[str]) -> list[str]:
    """Jira's “Comment, Comment” become “Comment” and “Comment (2)”."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        if number > MAX_COLUMNS:
            raise Refused(f"The file has more than the limit of {MAX_COLUMNS:,} columns.")
        name = storable(cell).strip()[:MAX_NAME] or f"Column {number}"
        others = (f"{name} ({copy})" for copy in count(2))
        names[next(each for each in others if each not in names) if name in names else name] = None
    return list(names)


def as_sentence(fault: str) -> str:
    return fault[:1].upper() + fault[1:]


def parse_json(text: str) -> Any:
    """None for what is not JSON. Python's tools write NaN for a cell that has no value."""
    try:
        return json.loads(text, strict=False, parse_constant=lambda x: None if x == "NaN" else x)
    except (ValueError, RecursionError):
        return None


def text_of(cell: Any) -> str:
    """Helpdesks write a person or a group in JSON as an object."""
    match cell:
        case str():
            return cell
        case {"email": str(text)} | {"name": str(text)}:
            return text
        case list():
            return ", ".join(text_of(each) for each in cell if not isinstance(each, list))
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float() if cell.is_integer():
            return str(int(cell))
        case _:
            return str(cell)
