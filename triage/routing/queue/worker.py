"""A worker process judges on a thread of its own, so that no ticket waits behind a chore."""

import logging
import sys
import threading
import time
from collections.abc import Callable

from django.db import connection

from triage.background import in_background
from triage.heartbeat import heartbeat
from triage.learning.schedule import request_training
from triage.logs import log_without_message
from triage.outages import outage_behind
from triage.routing.queue.dispatching import Dispatcher
from triage.routing.queue.jobs import LEASE, retry_failed

logger = logging.getLogger(__name__)

SECONDS_AFTER_ERROR = 1


class JudgingThread:
    """Made on import, and started only after Celery has forked."""

    def __init__(self) -> None:
        self._dispatcher = Dispatcher()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._is_stopping = False

    def start(self) -> None:
        with self._starting:
            self._thread = self._thread or in_background(self._run, name="judging")

    def wake(self) -> None:
        self.start()
        self._dispatcher.wake()

    def stop(self, *, seconds: float) -> None:
        """Lets the tickets in hand finish, so that stopping is not counted as their crash."""
        self._is_stopping = True
        self._dispatcher.wake()
        if self._thread:
            self._thread.join(seconds)

    def _run(self) -> None:
        # Beside a busy thread, such as an import's, each query waits this long to get Python back.
        sys.setswitchinterval(0.001)
        with heartbeat(self._dispatcher.keep_leases, every=LEASE / 5):
            while not (self._is_stopping or _survive(_resume)):
                pass
            while not self._is_stopping:
                _survive(self._dispatcher.step)
                self._dispatcher.wait()
            while self._dispatcher.is_busy:
                self._dispatcher.wait()
                _survive(self._dispatcher.store_answers)


def _resume() -> None:
    """The settings may have changed while no worker ran."""
    retry_failed()
    request_training()


def _survive(work: Callable[[], object]) -> bool:
    """False, after a pause, if the work failed."""
    try:
        work()
    except Exception as error:
        if outage := outage_behind(error):
            logger.warning("%s Judging waits.", outage)
        else:
            log_without_message(logger, error)
        connection.close()
        time.sleep(SECONDS_AFTER_ERROR)
        return False
    return True


judging_thread = JudgingThread()
