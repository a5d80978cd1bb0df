"""Catches a mistyped or unsafe environment variable at start, instead of at the first ticket."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error
from django.core.management.base import BaseCommand, SystemCheckError

SHORTEST_SECRET = 32
MAKE_SECRET = "python3 -c 'import secrets; print(secrets.token_hex(32))'"


def exit_on_errors() -> None:
    """For Celery, which runs the checks but ignores what they find."""
    try:
        BaseCommand().check()
    except SystemCheckError as error:
        raise SystemExit(str(error)) from None  # A signal would swallow any other exception.


def check_backend(**_: Any) -> list[Error]:
    if settings.BACKEND in ("local", "systemone"):
        return []
    message = f"TRIAGE_BACKEND is {settings.BACKEND!r}."
    return [Error(message, hint="Use local or systemone.", id="triage.E001")]


def check_public_url(**_: Any) -> list[Error]:
    url = urlsplit(settings.PUBLIC_URL)
    if not settings.PUBLIC_URL or (url.scheme in ("http", "https") and url.netloc and not url.path):
        return []
    hint = "Give a scheme and a host, with no path: https://triage.example.com"
    return [Error(f"TRIAGE_URL is {settings.PUBLIC_URL!r}.", hint=hint, id="triage.E002")]


def check_secret_key(**_: Any) -> list[Error]:
    hint = f"Set TRIAGE_SECRET_KEY, for every process, to one result of: {MAKE_SECRET}"
    if settings.REDIS_URL and not settings.GIVEN_SECRET_KEY:
        message = "With REDIS_URL there are several processes, and each could make its own secret."
        return [Error(message, hint=hint, id="triage.E003")]
    is_weak = len(settings.SECRET_KEY) < SHORTEST_SECRET or len(set(settings.SECRET_KEY)) < 5
    if is_weak and (settings.REDIS_URL or settings.PUBLIC_URL):
        message = f"TRIAGE_SECRET_KEY needs at least {SHORTEST_SECRET} random characters."
        return [Error(message, hint=hint, id="triage.E004")]
    return []
