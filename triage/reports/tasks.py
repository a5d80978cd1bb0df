import time

from triage.celery import app
from triage.reports.totalling import PAUSE_SECONDS, SLICE, count_slice, is_behind

# A large import is counted over many turns, so that live tickets are not held up.
TURN_SECONDS = 1


@app.task(name="triage.total_days")
def total_days() -> None:
    if not is_behind():
        return
    turn_ends = time.monotonic() + TURN_SECONDS
    while count_slice() >= SLICE and time.monotonic() < turn_ends:
        time.sleep(PAUSE_SECONDS)
