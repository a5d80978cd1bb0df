from triage.celery import app
from triage.reports.totalling import catch_up, is_behind

# A large import is counted over many turns, so that live tickets are not held up.
TURN_SECONDS = 1


@app.task(name="triage.total_days")
def total_days() -> None:
    if is_behind():
        catch_up(seconds=TURN_SECONDS)
