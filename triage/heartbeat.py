"""Keeps a short lease alive through long work, so that a dead worker is replaced in seconds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import close_old_connections

from triage.background import in_background
from triage.logs import containing_bugs
from triage.outages import postponed_by_outage

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(renew: Callable[[], object], *, every: timedelta) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(every.total_seconds()):
            with postponed_by_outage("heartbeat"), containing_bugs(logger):
                renew()
            close_old_connections()  # After a restart of the database, the next beat reconnects.

    in_background(beat, name="heartbeat")
    try:
        yield
    finally:
        done.set()
