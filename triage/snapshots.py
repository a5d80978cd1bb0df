from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from triage.sql import run


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read within it sees one moment, and keeps no writer waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            run("SET LOCAL statement_timeout = 0")
            yield
        return
    run("BEGIN DEFERRED")  # `atomic` would take the write lock.
    try:
        yield
    finally:
        run("ROLLBACK")
