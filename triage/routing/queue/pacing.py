"""Keeps all processes together under a hosted backend's rate limit, through one row."""

import time
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from judgments import Backend, BackendUnavailable, JudgmentError, Questions, Result, State
from triage.routing.models import Pace

# A second over, so that calls which the network bunches up still fit the service's minute.
MINUTE = timedelta(seconds=61)
# A turn that is taken this late does not delay the next one.
SLACK = timedelta(seconds=0.1)
PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 60


def between_turns() -> timedelta:
    is_limited = settings.BACKEND != "local" and settings.BACKEND_RATE_LIMIT
    return MINUTE / settings.BACKEND_RATE_LIMIT if is_limited else timedelta()


def book_call(*, within: float = 0) -> float:
    """Gives the seconds until the next turn, which is the caller's if it comes `within` these."""
    if settings.BACKEND == "local":
        return 0
    while True:
        pace, now = Pace.objects.get_or_create(pk=1)[0], timezone.now()
        wait = max(0, (pace.next_call_at - now).total_seconds())
        if wait > within or not settings.BACKEND_RATE_LIMIT:
            return wait
        following = max(pace.next_call_at, now - SLACK) + between_turns()
        if Pace.objects.filter(next_call_at=pace.next_call_at).update(next_call_at=following):
            return wait


def pause_if_asked(error: JudgmentError) -> None:
    """A 429 or a Retry-After is about the key or the service, so it holds back every call."""
    if isinstance(error, BackendUnavailable) and (error.status == 429 or error.retry_after):
        seconds = PAUSE_SECONDS if error.retry_after is None else error.retry_after
        until = timezone.now() + timedelta(seconds=min(seconds, LONGEST_PAUSE_SECONDS))
        Pace.objects.filter(next_call_at__lt=until).update(next_call_at=until)


@dataclass(frozen=True)
class Paced:
    """For calls outside the work queue. They book a turn ahead, so no backlog keeps them out."""

    backend: Backend
    patience: float = 3

    def ask(self, state: State, questions: Questions) -> Result:
        wait = book_call(within=self.patience)
        if wait > self.patience:
            raise BackendUnavailable(f"The backend's rate limit allows a call in {wait:.0f} s.")
        time.sleep(wait)
        try:
            return self.backend.ask(state, questions)
        except JudgmentError as error:
            pause_if_asked(error)
            raise
