"""Provokes errors that quote marked text, and reads what the configured formatters write."""

import errno
import io
import json
import logging
import threading
import warnings

import pytest
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.test import Client
from pydantic import TypeAdapter, ValidationError

from judgments import AccessDenied
from tests.support.desk import signed_in
from triage import logs
from triage.routing.tasks import sweep

MARK = "zqxmarked"
logger = logging.getLogger("triage.tests")


@pytest.fixture
def lines():
    """Gives the JSON lines so far. The test fails if either format has shown the mark."""
    as_json, as_text = logging.StreamHandler(io.StringIO()), logging.StreamHandler(io.StringIO())
    as_json.setFormatter(logs.Json())
    as_text.setFormatter(logs.Text(settings.LOGGING["formatters"]["text"]["format"]))
    for handler in (as_json, as_text):
        logging.root.addHandler(handler)
    yield lambda: [json.loads(line) for line in as_json.stream.getvalue().splitlines()]
    for handler in (as_json, as_text):
        logging.root.removeHandler(handler)
        assert handler.stream.getvalue()
        assert MARK not in handler.stream.getvalue()


def fail(*_, **__):
    try:
        TypeAdapter(int).validate_python(MARK)
    except ValidationError as error:
        error.add_note(MARK)
        raise KeyError(MARK) from error


def test_a_traceback_has_every_type_and_place_but_no_message(lines):
    try:
        fail()
    except KeyError as error:
        logger.exception("Ticket #%d failed: %s", 7, error, extra={"body": MARK})
    (line,) = lines()
    assert set(line) == {"time", "level", "logger", "message", "process", "error", "traceback"}
    assert (line["level"], line["message"]) == ("ERROR", "Ticket #7 failed: KeyError")
    assert all(words in line["traceback"] for words in ("ValidationError", "in fail"))


def test_a_database_error_shows_its_code_and_not_the_value(db, lines):
    with pytest.raises(DatabaseError, match=MARK) as raised, transaction.atomic():
        connection.cursor().execute(f"SELECT {MARK}")
    logs.log_without_message(logger, raised.value)
    assert any(code in lines()[0]["message"] for code in ("SQLITE_ERROR", "SQLSTATE 42703"))


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (OSError(errno.ENOSPC, MARK, MARK), "OSError: No space left on device"),
        (OSError(MARK), "OSError"),
        (AccessDenied("The key is wrong.", detail=MARK), "AccessDenied: The key is wrong."),
    ],
    ids=["disk", "other", "backend"],
)
def test_a_cause_that_is_safe_is_shown(lines, error, shown):
    logger.error("It failed.", exc_info=error)
    assert lines()[0]["error"] == shown


def test_a_request_is_logged_by_its_pattern(agent, lines, monkeypatch):
    monkeypatch.setattr("django.shortcuts.loader.render_to_string", fail)
    client = signed_in(agent)
    client.raise_request_exception = False
    client.get(f"/tickets/?q={MARK}")
    client.get(f"/reset/{MARK}/")
    client.get(f"/{MARK}/", headers={"Host": f"{MARK}.example.com"})
    assert [line["message"] for line in lines()] == [
        "GET /tickets/ answered 500.",
        "GET /reset/<str:token>/ answered 500.",
        "GET (no route) answered 400.",
    ]


def test_a_password_typed_as_a_username_is_not_logged(db, lines):
    Client().post("/sign-in/", {"username": MARK, "password": "wrong"})
    assert "login failure" in lines()[0]["message"]


def test_a_failed_task_is_logged_by_its_name(transactional_db, lines, monkeypatch):
    monkeypatch.setattr(sweep, "run", fail)
    sweep.apply()
    assert (lines()[0]["message"], lines()[0]["error"]) == ("Task triage.sweep failed.", "KeyError")


def test_a_thread_that_dies_is_logged(lines, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.__excepthook__)
    logs.log_thread_errors()
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    assert lines()[0]["error"] == "KeyError"


def test_libraries_cannot_quote_a_value(lines):
    logging.getLogger("py.warnings").warning(warnings.formatwarning(MARK, UserWarning, "a.py", 3))
    logging.getLogger("waitress").error(f"Exception while serving /join/{MARK}/")
    logging.getLogger("gunicorn.error").error("Error handling request %s %s", "GET", f"/?q={MARK}")
    logging.getLogger("parser").warning("Cannot read %r", MARK)
    logging.getLogger("parser").warning(f"Cannot read {MARK}")
    *messages, last = (line["message"] for line in lines())
    assert messages == [
        "a.py:3: UserWarning",
        "Exception while serving.",
        "Error handling request.",
        "Cannot read %r",
    ]
    assert __file__ in last


def test_beat_reports_an_outage_once_a_minute(lines, later):
    for seconds in (0, 1, 1, 60, 1):
        later(seconds)
        logging.getLogger("celery.beat").error("Message Error: %s", ConnectionRefusedError(111, ""))
    assert len(lines()) == 2
