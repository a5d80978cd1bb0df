"""What backing up and restoring need from a database.

A row travels as SQLite stores it, with bytes in base 64. Rows bypass the ORM, whose objects would
take most of the time.
"""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

from triage.operations.backup.archive import Row, Table

IN_USE = "The database is in use. Stop the server, the workers and beat, then restore."
# How long a connection that is closing gets to go.
PATIENCE_SECONDS = 1

Conversions = Mapping[str, Callable[[Any], object]]


class Database(Protocol):
    def rows_of(self, table: Table) -> Generator[Row, None, None]: ...

    def last_id(self, table: Table) -> int | None: ...

    def alone(self) -> AbstractContextManager[None]:
        """One transaction, in which tables can be changed. Refuses while others are connected."""

    def drop(self, name: str) -> None: ...

    def unindexed(self) -> AbstractContextManager[None]:
        """Indexes are built and references checked at its end, which is faster than by the row."""

    def load(self, table: Table, rows: Iterable[Row]) -> int: ...

    def skip_ids(self, table: Table) -> None:
        """Sees that no id up to the table's `last_id` is given again."""


def converted(rows: Iterable[Row], table: Table, by_kind: Conversions) -> Iterable[Row]:
    kinds = enumerate(table.columns.values())
    conversions = [(place, by_kind[kind]) for place, kind in kinds if kind in by_kind]

    def convert(row: Row) -> Row:
        values = list(row)
        for place, conversion in conversions:
            if values[place] is not None:
                values[place] = conversion(values[place])
        return values

    return map(convert, rows) if conversions else rows
