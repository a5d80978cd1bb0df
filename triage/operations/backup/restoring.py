"""Replaces the database by a backup, in one transaction: at the backup's state, then migrated."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from io import BufferedIOBase
from pathlib import Path

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from triage.accounts.models import ApiKey, User
from triage.assist.knowledge.models import Article
from triage.criteria.models import CriteriaVersion
from triage.errors import Refused
from triage.operations.backup.archive import ALTERED, NEWER, Header, Table, read_rows, reading
from triage.operations.backup.database import Database
from triage.operations.backup.schema import Migration, known_migrations, tables_after
from triage.operations.backup.secrets import unreadable_secrets
from triage.operations.backup.vendors import current_database
from triage.operations.ids import keeping_last_ids
from triage.sql import quoted, run
from triage.tickets.models import Ticket

# How many rows a new installation has. Without one more of these, nobody can have added anything.
ROWS_WHEN_NEW: dict[type[Model], int] = {
    User: 0,
    ApiKey: 0,
    Ticket: 0,
    Article: 0,
    CriteriaVersion: 1,
}


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    rows: int
    unreadable_secrets: list[str]


def restore(*, path: Path, replace: bool = False) -> Restored:
    database = current_database()
    with reading(path) as (header, lines):
        _require_our_tables(header)
        with database.alone():
            if not replace and _holds_data():
                raise Refused("This database holds data. To delete all of it, add --replace.")
            _pass_ticket_ids_in_use(database, header)
            for name in connection.introspection.table_names():
                database.drop(name)
            _migrate(header.migrations)
            rows = _load(database, header, lines)
            _bring_up_to_date(header)
            return Restored(header.made_at, rows, list(unreadable_secrets()))


def _require_our_tables(header: Header) -> None:
    """The file's names go into SQL, and a table that it left out would be restored empty."""

    def names(tables: list[Table]) -> list[tuple[str, str, set[str]]]:
        return [(table.name, table.key, set(table.columns)) for table in tables]

    if set(header.migrations) - known_migrations():
        raise Refused(NEWER)
    if not header.tables or names(header.tables) != names(tables_after(header.migrations)):
        raise Refused(ALTERED)


def _pass_ticket_ids_in_use(database: Database, header: Header) -> None:
    """Other systems know the tickets that came since the backup, and would write to new ones."""
    for table in header.tables:
        if table.name == Ticket._meta.db_table and _exists(table):
            table.last_id = max(table.last_id or 0, database.last_id(table) or 0)


def _exists(table: Table) -> bool:
    return table.name in connection.introspection.table_names()


def _holds_data() -> bool:
    """Another program's tables count too."""
    present = connection.introspection.table_names()
    models: list[type[Model]] = [MigrationRecorder.Migration]
    models += apps.get_models(include_auto_created=True)
    ours = tuple(model._meta.db_table for model in models)
    return any(not name.startswith(ours) for name in present) or any(
        model._meta.db_table in present and model._default_manager.count() > rows
        for model, rows in ROWS_WHEN_NEW.items()
    )


def _migrate(migrations: Iterable[Migration]) -> None:
    """Not the command, which would also fill the tables as for a new installation."""

    def after_each(*_: object) -> None:
        if connection.vendor == "postgresql":  # It alters no table that has checks put off.
            connection.check_constraints()

    executor = MigrationExecutor(connection, after_each)
    wanted = set(migrations)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, back) for step, back in whole if (step.app_label, step.name) in wanted]
    executor.migrate(None, plan)


def _load(database: Database, header: Header, lines: BufferedIOBase) -> int:
    count = 0
    with database.unindexed():
        for table in header.tables:
            run(f"DELETE FROM {quoted(table.name)}")  # A migration may have added rows.
            count += database.load(table, read_rows(lines))
    for table in header.tables:
        if table.last_id:
            database.skip_ids(table)
    return count


def _bring_up_to_date(header: Header) -> None:
    if later := known_migrations() - set(header.migrations):
        with keeping_last_ids():
            _migrate(later)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
