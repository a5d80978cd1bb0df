from django.contrib.sessions.backends.db import SessionStore

from triage.batches import repeat
from triage.celery import app
from triage.operations.erasure.retention import erase_due_batch
from triage.operations.erasure.scrubbing import scrub_step
from triage.operations.workers import record_check_in
from triage.routing.queue.jobs import is_live_ticket_waiting


@app.task(name="triage.check_in")
def check_in() -> None:
    record_check_in()


@app.task(name="triage.erase")
def erase() -> None:
    """A live ticket ends the turn, so it waits for one batch at most."""
    repeat(lambda: (erase_due_batch() or scrub_step()) and not is_live_ticket_waiting(), seconds=2)


@app.task(name="triage.clear_sessions")
def clear_sessions() -> None:
    SessionStore.clear_expired()
