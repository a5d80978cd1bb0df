"""The tables that a set of migrations makes. Nothing lists them, so none can be forgotten."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from triage.operations.backup.archive import Table
from triage.tickets.models.search_entry import TermsField

Migration = tuple[str, str]


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationLoader(connection).applied_migrations)


def tables_after(migrations: Collection[Migration]) -> list[Table]:
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    tables = map(_table_of, apps.get_models(include_auto_created=True))
    return sorted(tables, key=lambda table: table.name)


def _table_of(model: type[Model]) -> Table:
    meta = model._meta
    columns = {str(field.column): _kind(field) for field in meta.local_concrete_fields}
    return Table(name=meta.db_table, key=str(meta.pk.column), columns=columns)


def _kind(field: "Field[Any, Any]") -> str:
    return "TermsField" if isinstance(field, TermsField) else field.get_internal_type()
