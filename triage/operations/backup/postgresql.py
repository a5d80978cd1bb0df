"""PostgreSQL as a `Database`."""

import json
import time
from base64 import b64decode, b64encode
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta

from django.db import connection, transaction

from triage.errors import Refused
from triage.operations.backup.archive import Row, Table
from triage.operations.backup.database import IN_USE, PATIENCE_SECONDS, Conversions, converted
from triage.sql import quoted, run

ROWS_AT_ONCE = 50
MICROSECOND = timedelta(microseconds=1)
# The server is quicker at these than Python, and does them meanwhile.
SELECTED = {
    "BooleanField": "{}::int",
    "DateTimeField": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "TermsField": "replace({}::text, '''', '')",
    "UUIDField": "replace({}::text, '-', '')",
}
TO_FILE: Conversions = {
    "BinaryField": b64encode,
    "DurationField": lambda duration: duration // MICROSECOND,
    # SQLite compares JSON as text, so other letters must be escaped as Django escapes them.
    "JSONField": lambda text: text if text.isascii() else json.dumps(json.loads(text)),
}
# COPY reads the other kinds as they are, and Django's connections are in UTC.
FROM_FILE: Conversions = {
    "BinaryField": b64decode,
    "DurationField": lambda microseconds: microseconds * MICROSECOND,
}

OTHER_CONNECTIONS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
"""
# Each gives the statement that removes one, and the statement that brings it back.
REFERENCES = """
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s',
            conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND pg_table_is_visible(conrelid)
"""
INDEXES = """
    SELECT format('DROP INDEX %I', indexname), indexdef FROM pg_indexes
    WHERE schemaname = current_schema() AND indexname NOT IN (SELECT conname FROM pg_constraint)
"""


def rows_of(table: Table) -> Generator[Row, None, None]:
    columns = ", ".join(
        SELECTED.get(kind, "{}").format(quoted(name)) for name, kind in table.columns.items()
    )
    sql = f"SELECT {columns} FROM {quoted(table.name)} t ORDER BY t.{quoted(table.key)}"
    # Bytes may be a mail of many megabytes.
    size = 1 if "BinaryField" in table.columns.values() else ROWS_AT_ONCE
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        closing(cursor.stream(sql, size=size)) as rows,
    ):
        yield from converted(rows, table, TO_FILE)


def last_id(table: Table) -> int | None:
    sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
    [(last,)] = run(sql, quoted(table.name), table.key)
    return last or None


@contextmanager
def alone() -> Iterator[None]:
    if run(OTHER_CONNECTIONS):
        time.sleep(PATIENCE_SECONDS)
        if run(OTHER_CONNECTIONS):
            raise Refused(IN_USE)
    with transaction.atomic():
        run("SET LOCAL statement_timeout = 0")
        yield


def drop(name: str) -> None:
    run(f"DROP TABLE {quoted(name)} CASCADE")


@contextmanager
def unindexed() -> Iterator[None]:
    parts = run(REFERENCES) + run(INDEXES)
    for removal, _ in parts:
        run(removal)
    yield
    for _, definition in reversed(parts):
        run(definition)
    for name in connection.introspection.table_names():
        run(f"ANALYZE {quoted(name)}")


def load(table: Table, rows: Iterable[Row]) -> int:
    with connection.wrap_database_errors, connection.cursor() as cursor:
        with cursor.copy(f"COPY {quoted(table.name)} ({quoted(*table.columns)}) FROM STDIN") as to:
            for row in converted(rows, table, FROM_FILE):
                to.write_row(row)
        return int(cursor.rowcount)


def skip_ids(table: Table) -> None:
    highest = max(table.last_id or 0, last_id(table) or 0)
    run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", quoted(table.name), table.key, highest)
