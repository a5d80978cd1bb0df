from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import Error

from triage.management.base import PlainCommand
from triage.operations.backup.saving import back_up


class Command(PlainCommand):
    help = "Writes everything stored to one file, while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace an earlier backup")

    def handle(self, *, file: Path, overwrite: bool, **_: Any) -> None:
        try:
            rows = back_up(path=file, overwrite=overwrite)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        except Error as error:
            raise CommandError(f"Cannot read the database: {error}") from None
        self.say(f"Wrote {rows:,} rows to {file}. The secret key is not in it: keep that too.")
