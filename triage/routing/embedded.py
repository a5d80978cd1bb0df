"""Runs the Celery worker and the sweeper as threads of this process."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import WorkController, state
from django.conf import settings
from django.db import close_old_connections

from triage.celery import app
from triage.routing.jobs import expire_leases, retry_failed
from triage.routing.tasks import sweep

logger = logging.getLogger(__name__)

SECONDS_TO_FINISH = 5


@contextmanager
def embedded_worker() -> Iterator[None]:
    if not settings.REDIS_URL:
        expire_leases()
    stopping = threading.Event()
    worker = WorkController(app=app, pool_cls="solo", without_mingle=True, without_gossip=True)
    working = threading.Thread(target=worker.start, name="worker", daemon=True)
    sweeping = threading.Thread(target=_keep_sweeping, args=[stopping], name="sweeper", daemon=True)
    retry_failed()
    working.start()
    sweeping.start()
    try:
        yield
    finally:
        stopping.set()
        # Lets the ticket in hand finish, so that stopping is not counted as its crash.
        state.should_stop = 0  # type: ignore[assignment]
        working.join(SECONDS_TO_FINISH)


def _keep_sweeping(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            sweep()
        except Exception:
            logger.exception("The sweep failed. It will run again.")
            close_old_connections()
        stopping.wait(settings.SWEEP_SECONDS)
