import time

from triage.operations.erasure.removing import PAUSE_SECONDS
from triage.operations.erasure.retention import erase_due_batch
from triage.operations.erasure.scrubbing import scrub_step
from triage.routing.queue.jobs import is_live_ticket_waiting

TURN_SECONDS = 2


def take_erasing_turn() -> None:
    """A live ticket ends the turn, so it waits for one batch at most."""
    turn_ends = time.monotonic() + TURN_SECONDS
    while erase_due_batch() or scrub_step():
        time.sleep(PAUSE_SECONDS)
        if time.monotonic() > turn_ends or is_live_ticket_waiting():
            return
