"""SQLite as a `Database`."""

from base64 import b64decode, b64encode
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction

from triage.errors import Refused
from triage.operations.backup.archive import Row, Table
from triage.operations.backup.database import IN_USE, PATIENCE_SECONDS, converted
from triage.operations.ids import set_last_id
from triage.sql import quoted, run


def rows_of(table: Table) -> Generator[Row, None, None]:
    # An expression has no declared type, so the driver parses no dates.
    columns = ", ".join(f"+{quoted(column)}" for column in table.columns)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {quoted(table.name)} ORDER BY {quoted(table.key)}")
        yield from converted(cursor, table, {"BinaryField": b64encode})


def last_id(table: Table) -> int | None:
    [(last,)] = run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", table.name)
    return last or None


@contextmanager
def alone() -> Iterator[None]:
    try:
        _lock_file()
        # A log would take every page twice, and is slower to search the longer it gets.
        run("PRAGMA journal_mode=DELETE")
        run("PRAGMA temp_store=FILE")  # Or an index would be sorted in memory.
        # Migrations need this, and cannot do it themselves within a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    finally:
        connection.close()  # Gives up the lock and the settings.


def _lock_file() -> None:
    """In WAL mode even an idle connection holds a shared lock, which this one cannot pass."""
    run(f"PRAGMA busy_timeout={PATIENCE_SECONDS * 1000}")
    run("PRAGMA locking_mode=EXCLUSIVE")
    try:
        run("BEGIN EXCLUSIVE")
    except OperationalError as error:
        if "locked" in str(error):
            raise Refused(IN_USE) from None
        raise
    run("COMMIT")


def drop(name: str) -> None:
    run(f"DROP TABLE IF EXISTS {quoted(name)}")  # The search index takes its own tables with it.


@contextmanager
def unindexed() -> Iterator[None]:
    parts = run(
        "SELECT type, name, sql FROM sqlite_master "
        "WHERE type IN ('index', 'trigger') AND sql IS NOT NULL"
    )
    for kind, name, _ in parts:
        run(f"DROP {kind} {quoted(name)}")
    yield
    for _, _, definition in parts:
        run(definition)
    connection.check_constraints()


def load(table: Table, rows: Iterable[Row]) -> int:
    places = ", ".join("?" * len(table.columns))
    sql = f"INSERT INTO {quoted(table.name)} ({quoted(*table.columns)}) VALUES ({places})"
    values = converted(rows, table, {"BinaryField": b64decode})
    # The driver's own method, since Django's holds on to every row.
    with connection.wrap_database_errors:
        return max(0, int(connection.connection.executemany(sql, values).rowcount))


def skip_ids(table: Table) -> None:
    set_last_id(table.name, table.last_id or 0)
