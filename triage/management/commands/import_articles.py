from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from triage.assist.knowledge.importing import import_article, markdown_files, name_of
from triage.errors import Refused
from triage.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Loads a folder of Markdown files as knowledge articles, or updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *, folder: Path, **_: Any) -> None:
        counts = Counter({"added": 0, "updated": 0, "unchanged": 0})
        files = markdown_files(folder)
        for path in files:
            try:
                counts[import_article(path=path, folder=folder)] += 1
            except Refused as refusal:
                self.say(f"{name_of(path, folder)}: {refusal}")
        self.say(f"Articles: {', '.join(f'{n:,} {outcome}' for outcome, n in counts.items())}.")
        if refused := len(files) - counts.total():
            raise CommandError(f"Files not loaded: {refused:,}. Fix them, and run this again.")
