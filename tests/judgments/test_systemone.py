import logging
import socket
import time
import traceback
from email.utils import formatdate

import pytest

from judgments import (
    AccessDenied,
    BackendUnavailable,
    Choice,
    InvalidAnswer,
    InvalidRequest,
    JudgmentError,
    Noul,
    Score,
    SystemOneBackend,
)
from judgments.systemone import client
from judgments.systemone.failures import retry_after
from tests.support.service import Reply

KEY = "sk-very-secret"
TEXT = "My card 4242 was charged twice."
QUESTIONS = {
    "is_urgent": Noul("Urgent?"),
    "department": Choice("Which team?", {"technical": "Bugs", "billing": None, "sales": "Plans"}),
    "frustration": Score("How frustrated?", ["Calm", "Frustrated", "Very angry"]),
}
ANSWERS = {
    "is_urgent": {"type": "noul", "noul": 1},
    "department": {
        "type": "choice",
        "choice": "billing",
        "confidence": 0.1,
        "probabilities": {"sales": 0, "billing": 0.66, "technical": 0.33},
    },
    "frustration": {"type": "score", "score": 1.2, "probabilities": {"2": 0.2, "1": 0.8, "0": 0}},
}


def result(**answers):
    return {"model": "jev-1.14.0", "answers": ANSWERS | answers, "usage": {"input_tokens": 40}}


@pytest.fixture
def ask(service):
    def ask(*replies, state=TEXT, **options):
        service.replies = list(replies)
        options = {"base_url": service.url, "api_key": KEY} | options
        with SystemOneBackend(**options) as backend:
            return backend.ask(state, QUESTIONS)

    return ask


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client, "sleep", waited.append)
    return waited


def test_sends_the_pinned_model_the_key_and_the_options_in_order(ask, service):
    ask(base_url=f"{service.url}/gateway/", model="jev-1.14.0", state=None)
    (request,) = service.requests
    assert request.path == "/gateway/v1/systemone"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (request.json["model"], request.json["state"]) == ("jev-1.14.0", "")
    assert list(request.json["questions"]["department"]["criteria"]) == [
        "technical",
        "billing",
        "sales",
    ]


def test_reads_rounded_probabilities_and_computes_its_own_confidence(ask):
    answered = ask(Reply(body=result(), headers={"x-typesafe-request-id": "req-1"}))
    assert (answered.model, answered.request_id) == ("jev-1.14.0", "req-1")
    assert answered.usage.input_tokens == 40
    assert answered.answers["department"].confidence == 0.5
    assert answered.answers["frustration"].legend["2"] == "Very angry"


@pytest.mark.parametrize(
    "answers",
    [
        {"is_urgent": None},
        {"is_urgent": {"type": "noul", "noul": 7.5}},
        {"is_urgent": {"type": "noul", "noul": "0.5"}},
        {"is_urgent": {"type": "noul", "noul": True}},
        {"is_urgent": ANSWERS["department"]},
        {"department": ANSWERS["department"] | {"choice": "legal"}},
        {"department": {"type": "choice", "choice": "billing"}},
        {"frustration": ANSWERS["frustration"] | {"score": 9}},
    ],
)
def test_an_answer_to_something_else_is_refused(ask, service, answers):
    with pytest.raises(InvalidAnswer):
        ask(Reply(body=result(**answers)))
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("status", "kind"),
    [(status, InvalidRequest) for status in (400, 413, 415, 422)]
    + [(status, AccessDenied) for status in (307, 401, 402, 403, 404)],
)
def test_a_lasting_failure_is_not_retried(ask, service, status, kind):
    with pytest.raises(kind, match=f"HTTP {status}"):
        ask(Reply(status, headers={"Location": service.url}))
    assert len(service.requests) == 1


@pytest.mark.parametrize("status", [200, 408, 429, 500, 503, 529])
def test_a_passing_failure_is_retried_with_doubling_waits(ask, waits, status):
    failure = Reply(status, b"<html>Bad gateway</html>")
    assert ask(failure, failure).model == "jev-1.13.0"
    assert waits == [0.5, 1]


def test_gives_up_after_three_tries(ask, service, waits):
    with pytest.raises(BackendUnavailable, match="HTTP 500"):
        ask(*[Reply(500)] * 4)
    assert len(service.requests) == 3


def test_waits_as_long_as_the_server_asks(ask, waits):
    ask(
        Reply(429, headers={"Retry-After": "9", "retry-after-ms": "250"}),
        Reply(503, headers={"Retry-After": "2"}),
    )
    assert waits == [0.25, 2]


def test_a_long_wait_is_left_to_the_caller(ask, waits):
    with pytest.raises(BackendUnavailable) as raised:
        ask(Reply(429, headers={"Retry-After": "600"}))
    assert (raised.value.retry_after, waits) == (600, [])


def test_retry_after_may_be_a_date():
    header = {"retry-after": formatdate(time.time() + 20, usegmt=True)}
    assert retry_after(header) == pytest.approx(20, abs=3)
    assert retry_after({"retry-after": formatdate(0, usegmt=True)}) == 0


@pytest.mark.parametrize("value", ["soon", "-1", "nan", "inf", ""])
def test_a_senseless_retry_header_is_ignored(value):
    assert retry_after({"retry-after": value, "retry-after-ms": value}) is None


@pytest.mark.parametrize("seconds_per_byte", [1, 0.02], ids=["silent", "dripping"])
def test_a_slow_server_times_out(ask, seconds_per_byte):
    with pytest.raises(BackendUnavailable, match=r"within 0\.2 s"):
        ask(Reply(body=result(), seconds_per_byte=seconds_per_byte), timeout=0.2, tries=1)


def test_no_connection_is_a_passing_failure(ask):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(BackendUnavailable, match="could not be reached"):
            ask(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}", tries=1)


@pytest.mark.parametrize("options", [{"base_url": "localhost"}, {"api_key": "sk-\nx"}])
def test_a_mistyped_setting_is_named(ask, options):
    with pytest.raises(AccessDenied, match=r"address|API key"):
        ask(**options)


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"detail": "Unknown model"}, "Unknown model"),
        ({"detail": {"error_type": "bad", "message": "Too long"}}, "Too long"),
        ({"detail": {"error_type": "max_tokens_exceeded"}}, "max_tokens_exceeded"),
        ({"detail": [{"loc": ["body", "state"], "msg": "Bad", "input": TEXT}]}, "body.state: Bad"),
        ({"error": f"Bad key {KEY}"}, "Bad key [key]"),
        (b"<html>", ""),
    ],
)
def test_keeps_the_servers_words_in_every_shape(ask, body, detail):
    with pytest.raises(InvalidRequest) as raised:
        ask(Reply(400, body))
    assert raised.value.detail == detail


@pytest.mark.parametrize("status", [200, 401, 422, 500])
def test_neither_text_nor_key_reaches_a_log_or_a_traceback(ask, waits, caplog, status):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(JudgmentError) as raised:
        ask(*[Reply(status, {"detail": f"{TEXT} {KEY}"})] * 3)
    written = caplog.text + "".join(traceback.format_exception(raised.value))
    assert "4242 was" not in written
    assert KEY not in written
