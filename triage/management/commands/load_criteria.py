from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from triage.criteria.files import read_criteria
from triage.criteria.models import CriteriaVersion
from triage.management.base import DatabaseCommand
from triage.routing.publishing import departments_retired_by, publish


class Command(DatabaseCommand):
    help = "Publishes the criteria in a JSON file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--move",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="where a retired department's open tickets go (otherwise to review)",
        )

    def handle(self, *, file: Path, move: list[str], **_: Any) -> None:
        try:
            content = file.read_bytes()
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        current = CriteriaVersion.objects.latest()
        criteria = read_criteria(content, current=current.criteria)
        moves = {old: new for old, _, new in (pair.partition("=") for pair in move)}
        retiring = departments_retired_by(criteria)
        version = publish(criteria=criteria, after=current.number, moves=moves)
        for old, count in retiring.items():
            heir = moves.get(old.key, "review")
            self.say(f"Retired {old.key}. Open tickets moved to {heir}: {count}.")
        self.say(f"Published version {version.number}.")
