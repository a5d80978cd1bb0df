"""No id is given twice, since an import's undo and other systems hold ids of deleted tickets."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from triage.sql import run


@contextmanager
def keeping_last_ids() -> Iterator[None]:
    """Around migrations. SQLite alters a table by copying it, which forgets deleted rows' ids."""
    before = _last_ids()
    try:
        yield
    finally:
        for table, last in _last_ids().items():
            if last < before.get(table, 0):
                set_last_id(table, before[table])


@transaction.atomic
def set_last_id(table: str, last: int) -> None:
    """On SQLite. It never goes down."""
    last = max(last, _last_ids().get(table, 0))
    run("DELETE FROM sqlite_sequence WHERE name = %s", table)
    run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last)


def _last_ids() -> dict[str, int]:
    if connection.vendor != "sqlite":
        return {}
    if not run("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'"):
        return {}
    return dict(run("SELECT name, seq FROM sqlite_sequence"))
