"""Runs the Celery worker and its regular chores as threads of this process."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import WorkController
from django.conf import settings
from django.db import close_old_connections

from triage.celery import app
from triage.routing.queue.jobs import expire_leases
from triage.routing.queue.worker import judging_thread

logger = logging.getLogger(__name__)

SECONDS_TO_FINISH = 5


@contextmanager
def embedded_worker() -> Iterator[None]:
    """For a process that exits afterwards. Celery is left running: its stop idles for 4 s."""
    if not settings.REDIS_URL:
        expire_leases()
    judging_thread.start()
    worker = WorkController(app=app, pool_cls="solo", without_mingle=True, without_gossip=True)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    stopping = threading.Event()
    chores = [
        threading.Thread(target=_repeat, args=[chore, seconds, stopping], name=chore, daemon=True)
        for chore, seconds in settings.CHORE_SECONDS.items()
    ]
    for thread in chores:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in chores:
            thread.join(SECONDS_TO_FINISH)
        judging_thread.stop(seconds=SECONDS_TO_FINISH)


def _repeat(chore: str, seconds: float, stopping: threading.Event) -> None:
    """Stands in for Celery beat. Each chore has a thread, so none waits behind another."""
    while not stopping.is_set():
        try:
            app.tasks[f"triage.{chore}"]()
        except Exception:
            logger.exception("The chore “%s” failed. It will run again.", chore)
            close_old_connections()
        stopping.wait(seconds)
