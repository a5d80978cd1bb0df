"""The commands and chores that benchmarks.web times.

benchmarks.long_commands has those that read every ticket or label. `serve` is left out, since it is
`migrate` and then the pages and chores.
"""

import csv
import os
import subprocess
import sys
import uuid
from pathlib import Path

from django.conf import settings
from django.db import transaction

from benchmarks.addresses import TICKET, Actions
from triage.assist.knowledge.models import Article
from triage.celery import app
from triage.criteria.models import Assignment, Department
from triage.intake.accepting import accept_ticket
from triage.intake.submission import Submission
from triage.reports.census import take_census
from triage.routing.assigning import assign_waiting


def chores() -> Actions:
    app.loader.import_default_modules()
    idle = {f"Idle chore: {name}": app.tasks[f"triage.{name}"] for name in settings.CHORE_SECONDS}
    return idle | {
        "In the background: count the open tickets": take_census,
        "Assign to the least loaded": _assign,
    }


@transaction.atomic
def _assign() -> None:
    """In every department, until each member is at capacity. It is then taken back."""
    Department.objects.update(assignment=Assignment.LEAST_LOADED)
    assign_waiting()
    transaction.set_rollback(True)


def quick_commands(folder: Path) -> Actions:
    criteria, rows = folder / "criteria.yaml", folder / "tickets.csv"

    def import_tickets() -> None:
        with rows.open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["requester", "subject", "body"])
            names = (uuid.uuid4().hex for _ in range(1000))
            table.writerows([f"{name}@example.com", name, TICKET["body"]] for name in names)
        run("import_tickets", rows)

    def import_articles() -> None:
        name = uuid.uuid4().hex
        for number in range(20):
            (folder / f"{name}{number}.md").write_text(f"# {name} {number}\n\n{TICKET['body']}")
        run("import_articles", folder)
        Article.objects.filter(title__startswith=name).delete()

    def erase_requester() -> None:
        requester = f"{uuid.uuid4().hex}@example.com"
        accept_ticket(submission=Submission(**TICKET, requester=requester), source="form")
        run("erase_requester", requester, "--yes")

    return {
        "`migrate`, with nothing to do": lambda: run("migrate"),
        "`check`": lambda: run("check"),
        "`create_key`": lambda: run("create_key", uuid.uuid4().hex, "--role=intake"),
        "`dump_criteria`": lambda: run("dump_criteria", to=criteria),
        "`load_criteria`": lambda: run("load_criteria", criteria),
        "`import_tickets`, 1,000 rows": import_tickets,
        "`import_articles`, 20 files": import_articles,
        "`setup_link`": lambda: run("setup_link"),
        "`erase_requester`": erase_requester,
    }


def run(*arguments: str | Path, to: Path = Path(os.devnull)) -> None:
    with to.open("w") as output:
        subprocess.run([sys.executable, "-m", "django", *arguments], stdout=output, check=True)
