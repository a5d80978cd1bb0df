"""One claimed ticket: one call to the backend, then one short transaction."""

import logging
import time
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from judgments import AccessDenied, Backend, BackendUnavailable, JudgmentError, Question, Result
from judgments.tickets import ticket_state
from triage.criteria.models import CriteriaVersion
from triage.learning.embeddings import keep_embedding
from triage.learning.standings import thresholds_in_force
from triage.logs import log_without_message
from triage.prepared import Prepared, slot
from triage.routing.models import Job
from triage.routing.placing import lock, place
from triage.routing.queue.follow_ups import (
    apply_follow_up,
    follow_up_questions,
    next_follow_up,
    resume_for_later_follow_up,
)
from triage.routing.queue.jobs import MAX_CRASHES, enqueue, still_leased
from triage.routing.queue.untouched import untouched_tickets
from triage.text import storable
from triage.tickets.models import Event, Judgment, Message, Ticket

logger = logging.getLogger(__name__)

LONGEST_BACKOFF = 30
LONGEST_RETRY_AFTER = 3600

_TEXT = Prepared(Ticket.objects.only("subject", "body", "judgment").filter(pk=slot("pk")))


class Inquiry(NamedTuple):
    """What a job asks the backend. With no questions, the job is only finished."""

    job: Job
    version: CriteriaVersion
    state: str = ""
    questions: Mapping[str, Question] = {}
    follow_up: Message | None = None


class _Answered(NamedTuple):
    result: Result
    seconds: float


Outcome = _Answered | JudgmentError | None


def inquiry_for(job: Job) -> Inquiry:
    """A ticket's first text goes before its follow-ups."""
    ticket = _TEXT.first(pk=job.pk)
    version = CriteriaVersion.objects.latest()
    if ticket and ticket.judgment_id and (follow_up := next_follow_up(ticket)):
        state = ticket_state("", follow_up.body)
        questions = follow_up_questions(version.criteria) if state else {}
        return Inquiry(job, version, state, questions, follow_up)
    if ticket and _is_wanted(ticket):
        state = ticket_state(ticket.subject, ticket.body)
        return Inquiry(job, version, state, version.criteria.questions)
    return Inquiry(job, version)


def _is_wanted(ticket: Ticket) -> bool:
    """A rejudge is dropped once a person has touched the ticket."""
    return ticket.judgment_id is None or untouched_tickets().filter(pk=ticket.pk).exists()


def ask(inquiry: Inquiry, backend: Backend) -> Outcome:
    """Makes no query, so any thread may call it."""
    if not inquiry.questions:
        return None
    if inquiry.job.crashes >= MAX_CRASHES:
        return JudgmentError(f"The worker stopped {MAX_CRASHES} times while judging this ticket.")
    started = time.monotonic()
    try:
        result = backend.ask(inquiry.state, inquiry.questions)
    except JudgmentError as error:
        return error
    except Exception as error:
        return unexpected(error)
    return _Answered(result, seconds=time.monotonic() - started)


def unexpected(error: Exception) -> JudgmentError:
    name = log_without_message(logger, error)
    return JudgmentError(f"Judging ended in an unexpected error ({name}).")


def record(inquiry: Inquiry, outcome: Outcome) -> JudgmentError | None:
    """Returns the failure, if that is what was recorded."""
    if isinstance(outcome, JudgmentError):
        logger.warning("Ticket #%s was not judged: %s", inquiry.job.pk, outcome)
        with transaction.atomic():
            record_failure(inquiry.job, outcome)
            resume_for_later_follow_up(inquiry.job, failed=inquiry.follow_up)
        return outcome
    with transaction.atomic():
        if (ticket := _finish(inquiry.job, inquiry.follow_up)) and outcome:
            if inquiry.follow_up:
                apply_follow_up(ticket, _store(ticket, inquiry.version, outcome))
            elif _is_wanted(ticket):
                _apply_judgment(ticket, inquiry.version, outcome)
    return None


def _finish(job: Job, follow_up: Message | None) -> Ticket | None:
    """Gives the locked ticket if the job was still ours. Any other follow-up gets a new job."""
    ticket = lock(job.pk)
    finished, _ = still_leased(job).delete()
    if not (ticket and finished):
        return None
    if follow_up:
        Message.objects.filter(pk=follow_up.pk).update(awaits_judgment=False)
    if next_follow_up(ticket):
        enqueue([ticket], has_deadline=False)
    return ticket


def _apply_judgment(ticket: Ticket, version: CriteriaVersion, answered: _Answered) -> None:
    result = answered.result
    ticket.failure = ""
    ticket.judgment = _store(ticket, version, answered)
    if result.embedding:
        keep_embedding(ticket.pk, result.embedding)
    about = {"model": result.model, "version": version.number, "round": ticket.judgment.round}
    Event.record(ticket, Event.Kind.JUDGED, by=None, **about)
    place(ticket)


def _store(ticket: Ticket, version: CriteriaVersion, answered: _Answered) -> Judgment:
    result = answered.result
    thresholds = thresholds_in_force(version.criteria, model=result.model)
    return Judgment.objects.create(
        ticket=ticket,
        round=ticket.judgments.count() + 1 if ticket.judgment_id else 1,
        version=version,
        model=result.model,
        answers=result.dump_answers(),
        stored_thresholds={key: asdict(threshold) for key, threshold in thresholds.items()},
        milliseconds=round(answered.seconds * 1000),
    )


@transaction.atomic
def record_failure(job: Job, error: JudgmentError) -> None:
    ticket = lock(job.pk)
    wait = _wait_before_retry(error, attempts=job.attempts)
    ready_at = None if wait is None else timezone.now() + wait
    failure = {"last_error": str(error), "error_detail": storable(error.detail)[:500]}
    # A call that ends shows that earlier crashes were not this ticket's doing.
    crashes = job.crashes if job.crashes >= MAX_CRASHES else 0
    leased = still_leased(job)
    if not (ticket and leased.update(lease=None, ready_at=ready_at, crashes=crashes, **failure)):
        return
    if ticket.judgment_id:
        return  # The earlier judgment stands.
    # A passing failure has until the deadline to pass.
    if ticket.failure or not isinstance(error, BackendUnavailable):
        show_failure(ticket, str(error))


def _wait_before_retry(error: JudgmentError, *, attempts: int) -> timedelta | None:
    if isinstance(error, AccessDenied):
        return timedelta(seconds=LONGEST_BACKOFF)
    if not isinstance(error, BackendUnavailable):
        return None
    if error.retry_after is not None:
        return timedelta(seconds=min(error.retry_after, LONGEST_RETRY_AFTER))
    return timedelta(seconds=min(0.25 * 2 ** min(attempts, 10), LONGEST_BACKOFF))


def show_failure(ticket: Ticket, cause: str) -> None:
    """Puts a locked, unjudged ticket before reviewers, unless a person has already placed it."""
    Job.objects.filter(pk=ticket.pk).update(deadline=None)
    if ticket.failure != cause:
        ticket.failure = cause
        Event.record(ticket, Event.Kind.FAILED, cause=cause)
        place(ticket)
