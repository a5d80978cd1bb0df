"""Takes an import through whatever it owes. A worker and the command both run this."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from django.db import OperationalError

from judgments import JudgmentError
from triage.background import in_background
from triage.errors import Refused
from triage.files.leases import LEASE, LeaseLost, claim, move_on, release, renew
from triage.files.loading import load
from triage.files.measuring import measure, study
from triage.files.models import Import
from triage.files.storing import delete_content, records_of
from triage.files.surveying import survey_of
from triage.files.undoing import remove_tickets
from triage.heartbeat import heartbeat
from triage.logs import log_without_message

logger = logging.getLogger(__name__)

MOST_CRASHES = 3


def _check(file: Import) -> None:
    with records_of(file) as records:
        survey = survey_of(records, file.plan)
    if not survey.rows:
        raise Refused("The file has no tickets.")
    move_on(file, Import.State.READY, stored_survey=survey.model_dump_json())


STEPS: dict[str, Callable[[Import], None]] = {
    Import.State.CHECKING: _check,
    Import.State.LOADING: load,
    Import.State.MEASURING: measure,
    Import.State.STUDYING: study,
    Import.State.UNDOING: remove_tickets,
}


def advance_in_background(import_id: int) -> None:
    """On a thread of its own, because a task would hold up the other chores."""
    in_background(partial(advance, import_id), name="import")


def advance(import_id: int, *, states: Collection[str] = Import.UNDER_WAY) -> None:
    """Goes on while it is in one of `states`, unless it must wait or another worker has it."""
    if not (file := claim(import_id)):
        return
    with heartbeat(lambda: renew(file), every=LEASE / 3), suppress(LeaseLost):
        state = None
        while state != file.state and (state := file.state) in states:
            if error := _attempt(file):
                move_on(file, Import.State.FAILED, error=error)
                delete_content(file)
    release(file)


def _attempt(file: Import) -> str:
    """Says what went wrong, if anything did."""
    if file.crashes >= MOST_CRASHES:
        return f"The worker stopped {MOST_CRASHES} times at the same place."
    try:
        STEPS[file.state](file)
    except (LeaseLost, OperationalError):
        raise  # A database that is away counts as a crash, and the work resumes.
    except (Refused, JudgmentError) as error:
        return str(error)
    except Exception as error:
        return f"The import ended in an unexpected error ({log_without_message(logger, error)})."
    return ""
