"""Keeps several judgments in flight. Their threads only ask, so one connection serves them all."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings

from judgments import AccessDenied, BackendUnavailable, JudgmentError
from triage.learning.active import active_backend
from triage.logs import containing_bugs
from triage.outages import outage_behind
from triage.routing.models import Job
from triage.routing.queue.download import prepare_backend
from triage.routing.queue.jobs import claim, next_ready, renew_leases
from triage.routing.queue.judging import (
    Inquiry,
    Outcome,
    ask,
    inquiry_for,
    record,
    record_failure,
    unexpected,
)
from triage.routing.queue.pacing import book_call, pause_if_asked

logger = logging.getLogger(__name__)

# How soon work is found whose wake-up was lost, went to another worker or waits behind a chore.
POLL_SECONDS = 0.25
PREPARE_SECONDS = 1
FIRST_REST_SECONDS = 0.25
LONGEST_REST_SECONDS = 4


class Dispatcher:
    """One thread calls `step` and `wait` by turns. Any may call `wake` and `keep_leases`."""

    def __init__(self) -> None:
        self._slots: int = settings.JUDGMENTS_AT_ONCE
        self._callers = ThreadPoolExecutor(self._slots, thread_name_prefix="ask")
        self._in_flight: dict[Future[Outcome], Inquiry] = {}
        self._woken = threading.Event()
        self._rest = 0.0
        # A ticket that has failed before may be its own outage. Only a new one shows a real one.
        self._new_ticket_failed = False
        self._rests_until = self._next_turn_at = self._prepared_until = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._in_flight)

    def wake(self) -> None:
        self._woken.set()

    def keep_leases(self) -> None:
        if in_hand := [inquiry.job for inquiry in self._in_flight.copy().values()]:
            renew_leases(in_hand)

    def wait(self) -> None:
        held_for = max(self._rests_until, self._next_turn_at) - time.monotonic()
        self._woken.wait(held_for if 0 < held_for < POLL_SECONDS else POLL_SECONDS)
        self._woken.clear()

    def step(self) -> bool:
        """Stores what is answered, then starts one job at most. Says whether it did."""
        self.store_answers()
        if not (self._has_room() and self._is_prepared() and (job := self._claim_next())):
            return False
        self._start(job)
        self.wake()
        return True

    def store_answers(self) -> None:
        """An outage keeps the answer for later. After a bug its lease ends, as after a crash."""
        for call in [call for call in self._in_flight if call.done()]:
            inquiry = self._in_flight[call]
            with containing_bugs(logger):
                self._learn_from(inquiry.job, record(inquiry, call.result()))
            del self._in_flight[call]

    def _has_room(self) -> bool:
        """One that was in hand at a crash runs alone, so the next crash is charged to no other."""
        if any(inquiry.job.crashes for inquiry in self._in_flight.values()):
            return False
        return len(self._in_flight) < self._slots and time.monotonic() >= self._next_turn_at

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
        # A backlog leaves some slots free, or slow calls would keep live tickets out.
        only_live = len(self._in_flight) >= max(1, self._slots * 3 // 4)
        job = self._next_after_failure() if self._rest else next_ready(only_live=only_live)
        # One that must run alone waits until the others are done.
        return None if job and (job.lease or job.crashes) and self._in_flight else job

    def _next_after_failure(self) -> Job | None:
        """One call at a time finds out whether an outage is over. New tickets go first."""
        may_probe = not self._in_flight and time.monotonic() >= self._rests_until
        if may_probe:
            return next_ready(only_untried=True, only_live=self._new_ticket_failed) or next_ready()
        return None if self._new_ticket_failed else next_ready(only_untried=True, only_live=True)

    def _start(self, job: Job) -> None:
        try:
            inquiry, backend = inquiry_for(job), active_backend()
        except Exception as error:
            if outage_behind(error):
                raise
            record_failure(job, unexpected(error))
            return
        call = self._callers.submit(ask, inquiry, backend)
        self._in_flight[call] = inquiry
        call.add_done_callback(lambda _: self.wake())

    def _learn_from(self, job: Job, error: JudgmentError | None) -> None:
        if not isinstance(error, BackendUnavailable | AccessDenied):
            self._rest = self._rests_until = 0
            return
        self._new_ticket_failed = not job.last_error
        # Calls that fail together count once.
        if time.monotonic() >= self._rests_until:
            self._rest = min(2 * self._rest or FIRST_REST_SECONDS, LONGEST_REST_SECONDS)
            self._rests_until = time.monotonic() + self._rest
        pause_if_asked(error)
