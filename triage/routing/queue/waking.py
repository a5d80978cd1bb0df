"""Tells workers that there is work, without making the caller wait for the broker."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from triage.celery import app

logger = logging.getLogger(__name__)

# After each message, so that the tickets of a burst share the next one.
REST_SECONDS = 0.025

_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="wake-workers")
_pending = threading.Lock()


def wake_workers() -> None:
    """Calls made while one is pending join it, since a woken worker takes all that is ready."""
    if _pending.acquire(blocking=False):
        _sender.submit(_send)


def _send() -> None:
    _pending.release()
    try:
        app.send_task("triage.wake", ignore_result=True, retry=False)
    except Exception as error:
        logger.warning("Could not wake a worker (%s). They also poll.", type(error).__name__)
    time.sleep(REST_SECONDS)
