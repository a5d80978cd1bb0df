from triage.celery import app
from triage.operations.erasure.chore import take_erasing_turn
from triage.operations.workers import record_check_in


@app.task(name="triage.check_in")
def check_in() -> None:
    record_check_in()


@app.task(name="triage.erase")
def erase() -> None:
    take_erasing_turn()
