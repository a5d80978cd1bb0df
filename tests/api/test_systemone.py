import gzip
import json

import pytest

from judgments import BackendUnavailable
from tests.support.desk import Api
from tests.support.installation import eventually
from triage.tickets.models import Ticket

PATH = "/v1/systemone"
CHOICE = {"type": "choice", "criteria": {"technical": "Bugs", "billing": None}}
REQUEST = {"model": "jev-latest", "state": "Hello", "questions": {"department": CHOICE}}


@pytest.fixture
def caller(db, local_models):
    return Api("intake")


def test_it_answers_just_what_is_asked_in_order_and_stores_nothing(caller):
    response = caller.post(REQUEST, PATH)
    assert response.json().keys() == {"model", "usage", "answers"}
    assert response.json()["answers"].keys() == {"department"}
    assert list(response.json()["answers"]["department"]["probabilities"]) == [*CHOICE["criteria"]]
    assert (bool(response["x-typesafe-request-id"]), Ticket.objects.count()) == (True, 0)


def test_it_serves_the_local_models_even_when_tickets_go_to_a_hosted_backend(caller, service):
    assert caller.post(REQUEST, PATH).json()["model"] == "fake"
    assert service.requests == []


def test_a_request_may_be_in_gzip(caller):
    packed = gzip.compress(json.dumps(REQUEST).encode())
    assert caller.post(packed, PATH, **{"Content-Encoding": "gzip"}).status_code == 200


@pytest.mark.parametrize(
    ("encoding", "body", "status"),
    [
        ("gzip", gzip.compress(b" " * 3_000_000), 413),
        ("gzip", b"plain", 400),
        ("zstd", b"plain", 400),
        ("br", b"plain", 415),
    ],
    ids=["too large unpacked", "not gzip", "not zstd", "unknown"],
)
def test_a_body_that_cannot_be_unpacked_is_refused(caller, encoding, body, status):
    response = caller.post(body, PATH, **{"Content-Encoding": encoding})
    assert (response.status_code, list(response.json())) == (status, ["detail"])


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"model": "gpt"}, 400),
        ({"temperature": 1}, 400),
        ({"questions": {"a": {"type": "essay"}}}, 400),
        ({"questions": {f"q{number}": CHOICE for number in range(101)}}, 400),
        ({"state": 7}, 422),
        ({"state": True}, 422),
        ({"questions": {}}, 422),
        ({"questions": {"a": {"type": "noul"}}}, 422),
    ],
)
def test_a_bad_request_gets_the_status_that_the_hosted_service_gives(caller, change, status):
    response = caller.post(REQUEST | change, PATH)
    assert (response.status_code, list(response.json())) == (status, ["detail"])


@pytest.mark.parametrize("path", [PATH, "/v1/models"])
def test_it_needs_a_key(db, client, path):
    assert client.get(path).status_code == 401


def test_missing_models_are_fetched_while_the_caller_is_told_to_come_back(caller, local_models):
    local_models.is_prepared = False
    response = caller.post(REQUEST, PATH)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    eventually(lambda: caller.post(REQUEST, PATH).status_code == 200)


def test_models_that_cannot_be_loaded_are_no_server_error(caller, local_models, monkeypatch):
    def fail(*_):
        raise BackendUnavailable("Could not prepare the model.")

    monkeypatch.setattr(local_models, "ask", fail)
    response = caller.post(REQUEST, PATH)
    assert (response.status_code, response["Retry-After"]) == (503, "5")


@pytest.mark.parametrize("path", [PATH, "/api/v1/criteria/"])
@pytest.mark.parametrize(
    "wording",
    ["[1e999]", *("[" * n + "]" * n for n in (60, 300))],
    ids=["huge", "deep", "too deep"],
)
def test_wording_that_cannot_be_written_back_is_no_server_error(api, local_models, path, wording):
    sent = REQUEST if path == PATH else api.get(path).json()
    questions = sent["questions"] | {"extra": {"type": "score", "criteria": ["Low", "WORDING"]}}
    body = json.dumps(sent | {"questions": questions}).replace('"WORDING"', wording)
    assert api.post(body.encode(), path).status_code < 500
