import time

from celery.signals import worker_ready

from judgments import AccessDenied, BackendUnavailable
from triage.backends import get_backend
from triage.celery import app
from triage.routing.download import prepare_backend
from triage.routing.jobs import claim_next, retry_failed
from triage.routing.judging import judge
from triage.routing.sweeping import empty_retired_departments, show_overdue
from triage.routing.waking import wake_workers

# Tasks stay short, so that a worker stops promptly and sweeps get their turn.
TURN_SECONDS = 1


@app.task(name="triage.judge_waiting")
def judge_waiting() -> None:
    if not prepare_backend():
        return
    # The job's row holds the retry time, so the backend itself tries once.
    backend = get_backend(tries=1)
    turn_ends = time.monotonic() + TURN_SECONDS
    while job := claim_next():
        if isinstance(judge(job, backend), BackendUnavailable | AccessDenied):
            return  # The next ticket would fail too. The next sweep tries again.
        if time.monotonic() > turn_ends:
            wake_workers()
            return


@app.task(name="triage.sweep")
def sweep() -> None:
    show_overdue()
    empty_retired_departments()
    wake_workers()


@worker_ready.connect
def _retry_after_restart(**_: object) -> None:
    retry_failed()
