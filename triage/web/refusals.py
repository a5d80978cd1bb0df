from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from triage.errors import Refused


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and the next page says why."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
