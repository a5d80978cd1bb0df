from typing import Any

from django.core.management.base import CommandError, CommandParser

from triage.management.base import DatabaseCommand
from triage.operations.models import Erasure
from triage.reports.rebuilding import rebuild_totals


class Command(DatabaseCommand):
    help = "Counts every ticket again for the reports. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--forget-erased", action="store_true", help="drop erased tickets from the totals"
        )

    def handle(self, *, forget_erased: bool, **_: Any) -> None:
        if not forget_erased and Erasure.objects.exclude(tickets=0).exists():
            raise CommandError(
                "The totals include erased tickets, which cannot be counted again. "
                "To lose them, add --forget-erased."
            )
        rebuild_totals()
        self.say("The reports have been rebuilt.")
