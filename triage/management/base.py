import gc
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from triage.errors import Refused


class PlainCommand(BaseCommand):
    """Reports a refusal without a traceback."""

    requires_system_checks = []

    def run_from_argv(self, argv: list[str]) -> None:
        gc.freeze()  # Or a long command would spend a tenth of its time looking through Django.
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal

    def say(self, message: str) -> None:
        """A message, unlike a result, goes to standard error. It is not an error, so not red."""
        self.stderr.write(message, style_func=str)


class DatabaseCommand(PlainCommand):
    """Needs a migrated database."""

    def execute(self, *args: Any, **options: Any) -> Any:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database is not up to date. Run the migrate command first.")
        return super().execute(*args, **options)
