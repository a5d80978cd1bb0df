"""Runs the Celery worker and its regular chores as threads of this process."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.signals import task_postrun, task_prerun
from celery.worker import WorkController
from django.conf import settings
from django.db import close_old_connections

from triage.celery import app
from triage.routing.queue.jobs import expire_leases
from triage.routing.tasks import resume

logger = logging.getLogger(__name__)

SECONDS_TO_FINISH = 5


@contextmanager
def embedded_worker() -> Iterator[None]:
    """For a process that exits afterwards: the worker is left paused, not stopped."""
    # Beside a busy thread, such as an import's, each query waits this long to get Python back.
    sys.setswitchinterval(0.001)
    if not settings.REDIS_URL:
        expire_leases()
    resume()
    between_tasks = _start_worker()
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
        # Lets the ticket in hand finish, so that stopping is not counted as its crash.
        between_tasks.acquire(timeout=SECONDS_TO_FINISH)


def _start_worker() -> threading.Semaphore:
    """Whoever takes the semaphore pauses the worker. Celery's own stop idles for up to 4 s."""
    between_tasks = threading.Semaphore()
    task_prerun.connect(lambda **_: between_tasks.acquire(), weak=False)
    task_postrun.connect(lambda **_: between_tasks.release(), weak=False)
    worker = WorkController(app=app, pool_cls="solo", without_mingle=True, without_gossip=True)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    return between_tasks


def _repeat(chore: str, seconds: float, stopping: threading.Event) -> None:
    """Stands in for Celery beat. Each chore has a thread, so none waits behind a long judgment."""
    while not stopping.is_set():
        try:
            app.tasks[f"triage.{chore}"]()
        except Exception:
            logger.exception("The chore “%s” failed. It will run again.", chore)
            close_old_connections()
        stopping.wait(seconds)
