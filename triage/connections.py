"""Prepares each new connection to the database."""

from django.db.backends.base.base import BaseDatabaseWrapper


def turn_off_jit(connection: BaseDatabaseWrapper, **_: object) -> None:
    """On a large desk, PostgreSQL would spend half a second compiling a query that takes 40 ms.

    A connection option would do the same, but poolers refuse those.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
