import threading
from collections.abc import Callable

from django.db import connection

from triage.outages import postponed_by_outage


def in_background(work: Callable[[], object], *, name: str) -> threading.Thread:
    """Closes the thread's database connection afterwards, which Django does only for requests."""

    def run() -> None:
        try:
            with postponed_by_outage(name):
                work()
        finally:
            connection.close()

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return thread


def in_background_if_free(
    work: Callable[[], object], *, seats: threading.Semaphore, name: str
) -> None:
    """The thread holds one of the seats while it works. With none free, nothing is started."""

    def run() -> None:
        try:
            work()
        finally:
            seats.release()

    if seats.acquire(blocking=False):
        in_background(run, name=name)
