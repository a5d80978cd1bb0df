from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.sql.compiler import SQLCompiler


class TermsField(models.TextField):  # type: ignore[type-arg]
    """Terms with spaces between them, which PostgreSQL reads as a tsvector just as they are."""

    def db_type(self, connection: BaseDatabaseWrapper) -> Any:
        return "tsvector" if connection.vendor == "postgresql" else "text"


@TermsField.register_lookup
class HasAll(models.Lookup[list[str]]):
    """Takes terms, which hold no quotes. One that ends in * is the start of a term."""

    lookup_name = "has_all"
    prepare_rhs = False

    def as_sqlite(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[str]]:
        # FTS5 is asked through a hidden column, which has the name of its table.
        table = compiler.quote_name_unless_alias(self.lhs.alias)
        return f"{table}.{SearchEntry._meta.db_table} MATCH %s", [" ".join(self._quoted('"', "*"))]

    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[str]]:
        column, _ = compiler.compile(self.lhs)
        return f"{column} @@ %s::tsquery", [" & ".join(self._quoted("'", ":*"))]

    def _quoted(self, quote: str, star: str) -> Iterator[str]:
        for term in self.rhs:
            yield f"{quote}{term.rstrip('*')}{quote}{star if term.endswith('*') else ''}"


class ShowsAll(HasAll):
    """The same question of one entry. Only as a selected value does it avoid the index."""

    def as_sqlite(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper
    ) -> tuple[str, list[str]]:
        column, _ = compiler.compile(self.lhs)
        parts = [f" {term[:-1]}" if term.endswith("*") else f" {term} " for term in self.rhs]
        return " AND ".join([f"instr(' ' || {column} || ' ', %s) > 0"] * len(parts)), parts


class SearchEntry(models.Model):
    """A ticket in the full-text index. On SQLite, migration 0002 makes this an FTS5 table."""

    ticket = models.OneToOneField(
        "Ticket", models.CASCADE, primary_key=True, db_column="rowid", related_name="search_entry"
    )
    terms = TermsField()

    def __str__(self) -> str:
        return f"Terms of #{self.pk}"
