"""Logs hold no ticket text, search, one-time link or key, whoever writes them.

An error's message may quote any value, and so may a library's record. The formatters here show
only what is known to be safe: types, codes, places in the code and the patterns of addresses.
"""

import logging
import os
import re
import sqlite3
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import SystemCheckError
from pythonjsonlogger.json import JsonFormatter

from judgments import JudgmentError
from triage.outages import outage_behind

SAFE_ERRORS = (ImportError, ImproperlyConfigured, JudgmentError, SystemCheckError)
# We write ours with care, and tickets never pass through the broker or the model hub.
TRUSTED_LOGGERS = re.compile(
    r"(triage|judgments|celery\.(apps|beat|worker)|kombu|huggingface_hub|gunicorn|waitress)\b"
)
# After these words, the web servers quote the request.
QUOTED_REQUEST = re.compile(
    r"(Invalid request|Error handling request|Exception while serving).*", re.DOTALL
)


def log_without_message(logger: logging.Logger, error: Exception) -> str:
    """Logs an error's type and place, since its message may quote a ticket. Gives the type."""
    logger.error("%s", _trace(error), stacklevel=2)
    return type(error).__name__


@contextmanager
def containing_bugs(logger: logging.Logger) -> Iterator[None]:
    """For one piece of work among many, whose bug must not stop the rest. An outage stops all."""
    try:
        yield
    except Exception as error:
        if outage_behind(error):
            raise
        log_without_message(logger, error)


def log_thread_errors() -> None:
    """Python would print them itself, with their messages."""
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda failure: logging.getLogger(__name__).error(
            "A thread ended in an error.", exc_info=failure.exc_value
        )


class Seldom(logging.Filter):
    """Lets one record a minute pass from each place in the code."""

    def __init__(self) -> None:
        super().__init__()
        self._passed_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place = record.pathname, record.lineno
        if is_due := record.created - self._passed_at.get(place, 0) >= 60:
            self._passed_at[place] = record.created
        return is_due


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return super().format(_without_values(record))


class Json(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        fields = ["levelname", "name", "message", "process"]
        super().__init__(fields, rename_fields=names, timestamp="time")

    def format(self, record: logging.LogRecord) -> str:
        return super().format(_without_values(record))


def _without_values(record: logging.LogRecord) -> logging.LogRecord:
    """A new record, which also leaves behind the extras that libraries attach."""
    kept = ("name", "levelname", "levelno", "created", "msecs", "process")
    fields = {name: getattr(record, name) for name in kept}
    if record.exc_info and (error := record.exc_info[1]):
        fields |= {"error": _summary(error), "exc_text": _trace(error)}
    return logging.makeLogRecord(fields | _account_of(record))


def _account_of(record: logging.LogRecord) -> dict[str, Any]:
    if (request := getattr(record, "request", None)) and hasattr(request, "resolver_match"):
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        status = getattr(record, "status_code", None)
        message = f"{request.method} {route} answered {status}."
        return {"msg": message, "method": request.method, "route": route, "status": status}
    if record.name == "celery.app.trace" and (task := getattr(record, "data", {}).get("name")):
        return {"msg": f"Task {task} {'failed' if record.exc_info else 'ran'}.", "task": task}
    return {"msg": _message(record)}


def _message(record: logging.LogRecord) -> str:
    if isinstance(record.msg, BaseException):
        return _summary(record.msg)
    if TRUSTED_LOGGERS.match(record.name) and not isinstance(record.args, Mapping):
        values = tuple(map(_summary_if_error, record.args or ()))
        return QUOTED_REQUEST.sub(r"\1.", str(record.msg) % values if values else str(record.msg))
    if record.name == "py.warnings" and (place := re.match(r".+?:\d+: \w+", record.getMessage())):
        return place[0]
    # With arguments, the message is a template. Without, the values may already be in it.
    return str(record.msg) if record.args else f"A message from {record.pathname}:{record.lineno}."


def _summary_if_error(value: object) -> object:
    return _summary(value) if isinstance(value, BaseException) else value


def _trace(error: BaseException) -> str:
    return "\nwhich came from ".join(
        f"{_summary(each)} in\n{''.join(traceback.format_tb(each.__traceback__))}".rstrip()
        for each in _causes(error)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _summary(error: BaseException) -> str:
    safe_words = next(filter(None, map(_safe_words, _causes(error))), "")
    return f"{type(error).__name__}: {safe_words}" if safe_words else type(error).__name__


def _safe_words(error: BaseException) -> str:
    library = type(error).__module__.partition(".")[0]
    if isinstance(error, SAFE_ERRORS) or library in ("kombu", "redis"):
        return str(error)
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        return os.strerror(error.errno) if type(error).__module__ == "builtins" else ""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorname", "")
    if library == "psycopg" and (code := getattr(error, "sqlstate", None)):
        return f"SQLSTATE {code}"
    # Without a code it is about the connection, and not about a statement.
    return str(error) if (library, type(error).__name__) == ("psycopg", "OperationalError") else ""
