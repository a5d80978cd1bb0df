"""Takes each owed draft to its end: a text, or the reason why there is none."""

import logging
import threading
from contextlib import suppress

from triage.assist.drafts import leases
from triage.assist.drafts.models import Draft
from triage.assist.drafts.writing import Writer
from triage.background import in_background_if_free
from triage.logs import log_without_message

logger = logging.getLogger(__name__)

MAX_THREADS = 4
MAX_ATTEMPTS = 2

_threads = threading.BoundedSemaphore(MAX_THREADS)


def write_in_background() -> None:
    """On threads of their own, because a slow model would hold up the other chores."""
    for _ in leases.due_drafts().values("pk")[:MAX_THREADS]:
        in_background_if_free(write_due, seats=_threads, name="drafts")


def write_due() -> None:
    while draft := leases.claim_next():
        with suppress(leases.LeaseLost), draft.keeping_lease():
            _write(draft)


def _write(draft: Draft) -> None:
    if draft.attempts > MAX_ATTEMPTS:
        leases.finish(draft, failure="The worker stopped twice while writing this draft.")
        return
    try:
        Writer(draft).write()
    except leases.LeaseLost:
        raise
    except Exception as error:
        cause = log_without_message(logger, error)
        leases.finish(draft, failure=f"Drafting ended in an unexpected error ({cause}).")
