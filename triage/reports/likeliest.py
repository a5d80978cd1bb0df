"""Reads one answer out of a judgment in the database. Parsing them all would take far longer."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Func, TextField
from django.db.models.sql.compiler import SQLCompiler


class Likeliest(Func):
    """The option that `answers` chose for `key`, if any. `HasOutcome` says why it is no lookup."""

    output_field = TextField()

    def __init__(self, answers: str, key: str) -> None:
        super().__init__(answers)
        self.key = key

    def as_sqlite(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **context: Any
    ) -> tuple[str, list[Any]]:
        column, _ = compiler.compile(self.source_expressions[0])
        sql = f"(SELECT json_extract(value, '$.choice') FROM json_each({column}) WHERE key = %s)"
        return sql, [self.key]

    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[Any]]:
        column, _ = compiler.compile(self.source_expressions[0])
        return f"({column} -> %s::text ->> 'choice')", [self.key]
