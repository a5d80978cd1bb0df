"""For the few short queries that every ticket needs.

Django takes several times as long to build such a query as the database takes to answer it.
"""

from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=Model)


class _Slot(NamedTuple):
    name: str


def slot(name: str) -> Any:
    """Stands for a number, text or time that is given each time the query runs."""
    return RawSQL("%s", [_Slot(name)])


class Prepared(Generic[Row]):
    """Keeps the SQL of a query on one model, and never its rows."""

    def __init__(self, query: QuerySet[Row]) -> None:
        self._query = query

    def all(self, **values: object) -> list[Row]:
        # Django refuses a lock outside a transaction as it builds the SQL, so that is built anew.
        is_unguarded = self._query.query.select_for_update and connection.get_autocommit()
        sql, params = self._query.query.sql_with_params() if is_unguarded else self._compiled
        filled = [values[each.name] if isinstance(each, _Slot) else each for each in params]
        return list(self._query.raw(sql, filled))

    def first(self, **values: object) -> Row | None:
        return next(iter(self.all(**values)), None)

    @cached_property
    def _compiled(self) -> tuple[str, tuple[Any, ...]]:
        return self._query.query.sql_with_params()
