"""The requests of benchmarks.web that need a model or a worker.

A script on loopback is the hosted backend, since no model's time depends on the desk's size.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import httpx
from django.test import override_settings

from benchmarks.addresses import TICKET, Actions
from benchmarks.browsing import Prepared, Visitor, beside, unique
from benchmarks.commands import run
from benchmarks.desk import Desk
from tests.support.service import running_service
from triage.accounts.models import User
from triage.assist.drafts.models import Draft
from triage.backends import get_local_backend
from triage.routing.models import Job

QUESTIONS = {"department": {"type": "choice", "criteria": {"billing": "Refunds", "sales": None}}}


@contextmanager
def scripted_backend() -> Iterator[None]:
    """For the processes that are started within it. No worker runs, so no draft is written."""
    with running_service() as service:
        settings = {
            "TRIAGE_BACKEND": "systemone",
            "TRIAGE_BACKEND_RATE_LIMIT": "0",
            "TYPESAFE_BASE_URL": service.url,
            "TYPESAFE_API_KEY": "scripted",
            "TRIAGE_CHAT_BASE_URL": service.url,
            "TRIAGE_CHAT_MODEL": "scripted",
            "TRIAGE_WEBHOOK_ALLOW": "127.0.0.1",
        }
        with patch.dict(os.environ, settings), override_settings(WEBHOOK_ALLOW=["127.0.0.1"]):
            yield


def asking(client: httpx.Client, desk: Desk) -> Actions:
    agent, admin = (Visitor(client, User.objects.get(username=n)) for n in ("agent0", "admin"))
    ticket, text = f"/tickets/{desk.ticket_id}", {"text": TICKET["body"]}

    def post(path: str, body: object) -> None:
        client.post(path, json=body).raise_for_status()

    def judged(request: Callable[[], object]) -> Prepared:
        return Prepared(Job.objects.all().delete, lambda _: beside(desk.judge_one, request))

    actions: Actions = {
        "Prepare to check a reply": lambda: agent.post("/checks/prepare/"),
        "Check a reply": lambda: agent.post(f"{ticket}/check/", text),
        "Ask for a draft": Prepared(
            Draft.objects.all().delete, lambda _: agent.post(f"{ticket}/draft/ask/")
        ),
        "Admin: try the criteria": lambda: admin.post("/welcome/try/", text),
        "Admin: try a draft": lambda: admin.post("/criteria/try/", text),
        "Write a ticket, until it is routed": judged(
            lambda: agent.post("/tickets/new/", TICKET | {"subject": unique()})
        ),
        "API: send a ticket, until it is routed": judged(
            lambda: post("/api/v1/tickets/?wait=5", TICKET | {"subject": unique()})
        ),
    }
    # Only the real models answer this one. A benchmark should not start their download.
    if get_local_backend().is_prepared:
        asked = {"state": TICKET["subject"], "questions": QUESTIONS}
        actions["API: ask the local models"] = lambda: post("/v1/systemone", asked)
    return actions


def evaluating(folder: Path) -> Actions:
    questions, rows = folder / "questions.json", folder / "rows.csv"
    questions.write_text(json.dumps(QUESTIONS))
    rows.write_text("text,department\n" + "".join(f"Refund {n},billing\n" for n in range(20)))
    return {
        "`evaluate`, 20 rows": lambda: run("evaluate", "--questions", questions, "--test", rows)
    }
