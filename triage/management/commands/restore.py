from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import Error

from triage.management.base import PlainCommand
from triage.operations.backup.restoring import restore


class Command(PlainCommand):
    help = "Fills the database from a backup, and migrates it. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="delete all that the database holds now"
        )

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        try:
            restored = restore(path=file, replace=replace)
        except (OSError, Error) as error:
            raise CommandError(f"The restore failed, and nothing was changed: {error}") from None
        self.say(f"Restored {restored.rows:,} rows, as of {restored.made_at:%Y-%m-%d %H:%M %Z}.")
        if restored.unreadable_secrets:
            self.say("This secret key cannot open:")
            for secret in restored.unreadable_secrets:
                self.say(f"  {secret}")
            self.say("Set TRIAGE_SECRET_KEY to the earlier key, or enter them again under Set-up.")
