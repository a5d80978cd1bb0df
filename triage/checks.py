"""Catches a mistyped environment variable at start, instead of at the first ticket."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error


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
