"""For the few statements that the ORM has no words for."""

from typing import Any

from django.db import connection


def run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


def quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
