from typing import Any

from django.core.management.commands import migrate

from triage.operations.ids import keeping_last_ids


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with keeping_last_ids():
            super().handle(*args, **options)
