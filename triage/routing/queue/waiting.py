"""Holds a request until its ticket is judged."""

import threading
import time
from contextlib import suppress

from django.conf import settings

from triage.prepared import Prepared, slot
from triage.tickets.models import Ticket

MAX_WAIT_SECONDS = 10

# Some threads are always left for other requests. A caller who finds no seat is answered at once.
_seats = threading.Semaphore(settings.WEB_THREADS * 3 // 4)
_UNJUDGED = Prepared(Ticket.objects.only("pk").filter(pk=slot("pk"), judgment=None, failure=""))


def wait_until_judged(ticket: Ticket, *, seconds: float) -> None:
    if not seconds > 0 or not _seats.acquire(blocking=False):
        return
    try:
        _poll(ticket, min(seconds, MAX_WAIT_SECONDS))
    finally:
        _seats.release()
    with suppress(Ticket.DoesNotExist):
        ticket.refresh_from_db()


def _poll(ticket: Ticket, seconds: float) -> None:
    started = time.monotonic()
    while _UNJUDGED.first(pk=ticket.pk) and (waited := time.monotonic() - started) < seconds:
        time.sleep(min(0.003 + waited / 40, seconds - waited))
