"""Keeps several judgments in flight. Their threads only ask, so one connection serves them all."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings
from django.db import InterfaceError, OperationalError

from judgments import AccessDenied, BackendUnavailable, JudgmentError
from triage.learning.active import active_backend
from triage.logs import log_without_message
from triage.routing.models import Job
from triage.routing.queue.download import prepare_backend
from triage.routing.queue.jobs import claim, next_ready, next_untried, renew_leases
from triage.routing.queue.judging import Inquiry, Outcome, ask, inquiry_for, judge, record
from triage.routing.queue.pacing import book_call, pause_if_asked

logger = logging.getLogger(__name__)

# How soon work is found whose wake-up was lost, went to another worker or waits behind a chore.
POLL_SECONDS = 0.25
PREPARE_SECONDS = 1
FIRST_REST_SECONDS = 0.25
LONGEST_REST_SECONDS = 4


def judge_waiting() -> None:
    """Judges, without a worker, until nothing can be started at once."""
    dispatcher = Dispatcher()
    while dispatcher.step() or dispatcher.is_busy:
        dispatcher.wait()


class Dispatcher:
    """One thread calls `step` and `wait` by turns. Any may call `wake` and `keep_leases`."""

    def __init__(self) -> None:
        self._slots: int = settings.JUDGMENTS_AT_ONCE
        self._callers = ThreadPoolExecutor(self._slots, thread_name_prefix="ask")
        self._in_flight: dict[Future[Outcome], Inquiry] = {}
        self._alone: list[Job] = []
        self._woken = threading.Event()
        self._rest = 0.0
        self._rests_until = self._next_turn_at = self._prepared_until = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._in_flight)

    def wake(self) -> None:
        self._woken.set()

    def keep_leases(self) -> None:
        if in_hand := [inquiry.job for inquiry in self._in_flight.copy().values()] or self._alone:
            renew_leases(in_hand)

    def wait(self) -> None:
        held_for = self._held_until - time.monotonic()
        self._woken.wait(held_for if 0 < held_for < POLL_SECONDS else POLL_SECONDS)
        self._woken.clear()

    def step(self) -> bool:
        """Stores what is answered, then starts one job at most. Says whether it did."""
        self.store_answers()
        if not (self._has_room() and self._is_prepared() and (job := self._claim_next())):
            return False
        if job.crashes:
            self._judge_alone(job)
        else:
            self._start(job)
        self.wake()
        return True

    def store_answers(self) -> None:
        for call in [call for call in self._in_flight if call.done()]:
            try:
                self._learn_from(record(self._in_flight[call], call.result()))
            except (InterfaceError, OperationalError):
                raise  # The answer is kept until the database is back.
            except Exception as error:
                log_without_message(logger, error)  # Its lease will end, as after a crash.
            del self._in_flight[call]

    @property
    def _held_until(self) -> float:
        return max(self._rests_until, self._next_turn_at)

    def _has_room(self) -> bool:
        """In an outage, one call at a time finds out whether it is over."""
        slots = 1 if self._rest else self._slots
        return len(self._in_flight) < slots and time.monotonic() >= self._held_until

    def _is_prepared(self) -> bool:
        if time.monotonic() >= self._prepared_until:
            if not prepare_backend():
                return False
            self._prepared_until = time.monotonic() + PREPARE_SECONDS
        return True

    def _claim_next(self) -> Job | None:
        """The turn comes before the claim, so it goes to whichever ticket is first by then."""
        job = self._next_job()
        if job and (wait := book_call()):
            self._next_turn_at = time.monotonic() + wait
            return None
        while job and not claim(job):
            job = self._next_job()
        return job

    def _next_job(self) -> Job | None:
        # A ticket that has failed before may be its own outage, and must not hold up a new one.
        job = next_untried() if self._rest else None
        # A backlog leaves some slots free, or slow calls would keep live tickets out.
        job = job or next_ready(only_live=len(self._in_flight) >= max(1, self._slots * 3 // 4))
        # One that was in hand at a crash waits until the others are done.
        return None if job and (job.lease or job.crashes) and self._in_flight else job

    def _start(self, job: Job) -> None:
        inquiry = inquiry_for(job)
        call = self._callers.submit(ask, inquiry, active_backend())
        self._in_flight[call] = inquiry
        call.add_done_callback(lambda _: self.wake())

    def _judge_alone(self, job: Job) -> None:
        """So that another crash is charged to the ticket that caused it and no other."""
        self._alone = [job]
        try:
            self._learn_from(judge(job, active_backend()))
        finally:
            self._alone = []

    def _learn_from(self, error: JudgmentError | None) -> None:
        if not isinstance(error, BackendUnavailable | AccessDenied):
            self._rest = self._rests_until = 0
            return
        # Calls that fail together count once.
        if time.monotonic() >= self._rests_until:
            self._rest = min(2 * self._rest or FIRST_REST_SECONDS, LONGEST_REST_SECONDS)
            self._rests_until = time.monotonic() + self._rest
        pause_if_asked(error)
