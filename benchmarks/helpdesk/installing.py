"""Gives django-helpdesk a Python of its own, and a copy of the desk's tickets."""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import psycopg
from django.db import connection

from triage.accounts.models import User
from triage.criteria.models import Department
from triage.tickets.choices import Priority, Status
from triage.tickets.models import Message, Ticket

VERSION = "2.6.1"
SHARED = ("django", "djangorestframework", "gunicorn", "psycopg", "psycopg-binary")
# It has a queue for every ticket, and numbers for these.
UNSORTED = "unsorted"
STATUSES = {Status.OPEN: 1, Status.PENDING: 3, Status.RESOLVED: 4, Status.SPAM: 4}
PRIORITIES = {Priority.URGENT: 1, Priority.HIGH: 2, Priority.NORMAL: 3, Priority.LOW: 4}


def install(folder: Path) -> Path:
    """From PyPI, with the same versions of Django and the servers as ours. Gives its Python."""
    python = folder / "bin" / "python"
    pins = [f"django-helpdesk=={VERSION}", *(f"{name}=={version(name)}" for name in SHARED)]
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *pins], check=True)
    return python


class Helpdesk:
    """An installation in a second database of the PostgreSQL that holds ours."""

    def __init__(self, python: Path) -> None:
        connection.cursor().execute("CREATE DATABASE helpdesk")
        server = connection.connection.info
        self.python, self._host, self._user = python, server.host, server.user
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "benchmarks.helpdesk.site.settings",
            "HELPDESK_DATABASE_HOST": self._host,
            "HELPDESK_DATABASE_USER": self._user,
            "PYTHONPATH": str(Path(__file__).parents[2]),
        }
        code = "from importlib.metadata import version; print(version('django-helpdesk'))"
        self.version = self._run("-c", code).strip()
        names = {
            "queues": [UNSORTED, *Department.objects.values_list("key", flat=True)],
            "agents": list(User.objects.order_by("pk").values_list("username", flat=True)),
        }
        made = json.loads(
            self._run("-m", "benchmarks.helpdesk.site.prepare", text=json.dumps(names))
        )
        self.queues, self._agents = made["queues"], made["agents"]
        self.cookie, self.authorization = f"sessionid={made['session']}", f"Token {made['token']}"

    def _run(self, *arguments: str, text: str = "") -> str:
        command = [self.python, *arguments]
        return subprocess.check_output(command, env=self.environment, input=text, text=True)

    def copy_desk(self) -> None:
        """Tickets keep their ids. Each gets the first follow-up that its own API would give it."""
        where = {"host": self._host, "user": self._user, "dbname": "helpdesk"}
        with psycopg.connect(**where, autocommit=True) as database:
            _copy(database, "helpdesk_ticket", self._tickets())
            _copy(database, "helpdesk_followup", _follow_ups())
            database.execute(
                "SELECT setval(pg_get_serial_sequence('helpdesk_ticket', 'id'), max(id)) "
                "FROM helpdesk_ticket"
            )
            database.execute("VACUUM ANALYZE")

    def _tickets(self) -> Iterable[dict[str, object]]:
        tickets = Ticket.objects.values(
            *("pk", "subject", "body", "requester", "department__key", "assignee__username"),
            *("status", "priority", "created_at", "resolved_at", "due_at"),
        )
        for ticket in tickets.order_by("pk").iterator():
            yield {
                "id": ticket["pk"],
                "title": ticket["subject"][:200] or ticket["body"][:60],
                "description": ticket["body"],
                "submitter_email": ticket["requester"],
                "queue_id": self.queues[ticket["department__key"] or UNSORTED],
                "assigned_to_id": self._agents.get(ticket["assignee__username"]),
                "status": STATUSES[ticket["status"]],
                "priority": PRIORITIES[ticket["priority"]],
                "created": ticket["created_at"],
                "modified": ticket["resolved_at"] or ticket["created_at"],
                "due_date": ticket["due_at"],
                "on_hold": False,
                "secret_key": str(uuid.uuid4()),
            }


def _follow_ups() -> Iterable[dict[str, object]]:
    for title, texts in (
        ("Ticket Opened", Ticket.objects.values_list("pk", "created_at", "body")),
        ("Comment", Message.objects.values_list("ticket", "created_at", "body")),
    ):
        for pk, date, body in texts.iterator():
            yield {"ticket_id": pk, "date": date, "title": title, "comment": body, "public": True}


def _copy(database: psycopg.Connection, table: str, rows: Iterable[dict[str, object]]) -> None:
    rows = iter(rows)
    first = next(rows)
    with database.cursor().copy(f"COPY {table} ({', '.join(first)}) FROM STDIN") as copy:
        copy.write_row(list(first.values()))
        for row in rows:
            copy.write_row(list(row.values()))
