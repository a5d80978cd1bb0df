"""Selects tickets by the answer in force."""

import json
from collections.abc import Sequence
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, Func
from django.db.models.sql.compiler import SQLCompiler


class HasOutcome(Func):
    """Whether a ticket's answer to the criterion `key` is one of these options.

    Django's JSON lookups read a key of digits as an index, and SQLite's paths cannot hold a quote.
    """

    output_field = BooleanField()

    def __init__(self, key: str, option_ids: Sequence[str]) -> None:
        super().__init__("outcomes")
        self.key, self.option_ids = key, option_ids

    def as_sqlite(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **context: Any
    ) -> tuple[str, list[Any]]:
        column, _ = compiler.compile(self.source_expressions[0])
        return self.sqlite_for(column)

    def sqlite_for(self, column: str) -> tuple[str, list[Any]]:
        places = ", ".join(["%s"] * len(self.option_ids))
        sql = f"EXISTS (SELECT 1 FROM json_each({column}) WHERE key = %s AND value IN ({places}))"
        return sql, [self.key, *self.option_ids]

    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[Any]]:
        # Containment is what the index of outcomes can answer.
        column, _ = compiler.compile(self.source_expressions[0])
        pairs = [json.dumps({self.key: option_id}) for option_id in self.option_ids]
        return f"{column} @> ANY(%s::jsonb[])", [pairs]
