"""Sends every operation requests that schemathesis makes from the schema, valid and not."""

import os
from itertools import count

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, settings

from tests.support.desk import Api, work
from triage.api.document import Document
from triage.wsgi import application

# A deep run also tries the edges of every field, which takes seconds just to collect.
IS_DEEP = os.environ.get("TEST_SCHEMA") == "deep"
OFF = {"enabled": False}
# A request of the right shape may still be refused by these, for what no schema can know or say.
MAY_REFUSE = [
    "GET /api/v1/tickets/",  # An answer must exist, and a cursor must be one that was given.
    "PATCH /api/v1/tickets/{id}/",  # The department and the assignee must exist.
    "POST /api/v1/tickets/{id}/labels/",  # So must the criteria and their options.
    "POST /api/v1/criteria/",  # Routing and moves must fit the questions.
    "POST /api/v1/mail/",  # Its bytes, which JSON Schema does not describe, may not be blank.
    "POST /v1/systemone",  # The model must exist, and wording of any shape must hold some text.
]
# Every check is on, but for these.
EXCEPTIONS = [
    {"include-name": MAY_REFUSE, "checks": {"positive_data_acceptance": OFF}},
    # A bad ticket gets its 400 inside the 200, so that it does not fail the others.
    {"include-path": "/api/v1/tickets/bulk/", "checks": {"negative_data_rejection": OFF}},
]
CONFIG = {
    "operations": EXCEPTIONS,
    "phases": {"coverage": {"enabled": IS_DEEP}},
    # The test sends the key. The check `ignored_auth` tries again with none, and with a wrong one.
    "generation": {"with-security-parameters": False},
}


document = schemathesis.openapi.from_dict(
    Document().get_schema(public=True), config=schemathesis.Config.from_dict(CONFIG)
)
document.app = application
schemathesis.serializer.alias("message/rfc822", "application/octet-stream")


@pytest.fixture(autouse=True)
def _in_process(ticket_id, monkeypatch, settings):
    settings.API_RATE_LIMIT = 0
    monkeypatch.setattr("triage.routing.queue.waiting.MAX_WAIT_SECONDS", 0)
    # As Django's test client does: closing the connection would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def keys(db):
    return Api("admin"), Api("intake")


@pytest.fixture
def ticket_id(keys, local_models):
    """Of a judged ticket that both keys see."""
    admin, intake = keys
    ticket_id = intake.post({"body": "My invoice is wrong."}).json()["id"]
    work()
    admin.post({"body": "Refunded."}, f"{ticket_id}/notes/")
    intake.post({"body": "Thanks."}, f"{ticket_id}/messages/")
    return ticket_id


# Without a number, the operations share one test id, and pytest-xdist runs only one of them.
@document.parametrize()
@pytest.mark.parametrize("number", [count(1)], ids=lambda numbers: str(next(numbers)))
@settings(max_examples=100 if IS_DEEP else 8, suppress_health_check=list(HealthCheck))
def test_every_answer_is_as_the_schema_says(case, keys, ticket_id, number):
    if type(case.path_parameters.get("id")) is int and case.path_parameters["id"] % 10 != 9:
        case.path_parameters["id"] = ticket_id  # A generated id would nearly always be a 404.
    for key in keys:
        with transaction.atomic():
            case.call_and_validate(headers={"Authorization": f"Bearer {key.secret}"})
            transaction.set_rollback(True)
