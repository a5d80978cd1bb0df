"""Runs a replay under a lease. Each ticket's result is stored as it comes, so a run can resume."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from judgments import AccessDenied, BackendUnavailable, JudgmentError
from triage.background import in_background_if_free
from triage.heartbeat import heartbeat
from triage.logs import log_without_message
from triage.replay.comparing import Comparison, comparisons
from triage.replay.models import Replay
from triage.routing.giving_way import give_way
from triage.routing.queue.pacing import between_turns
from triage.text import storable
from triage.tickets.models import Ticket
from triage.tickets.thresholds import Threshold

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
KEPT_FOR = timedelta(days=7)
MOST_ATTEMPTS = 3
MOST_SKIPPED = 5
# For each ticket. Without a limit, one live ticket that keeps failing would stall the replay.
LONGEST_PAUSE = 1.0

# A process holds one throwaway fit at a time.
_running = threading.BoundedSemaphore(1)


class _LeaseLost(Exception):
    """The replay was cancelled, started again, or taken over."""


def needs_attention() -> bool:
    """One query, for a chore that usually has nothing to do."""
    return (_unleased() | _old()).exists()


def delete_old_replays() -> None:
    _old().delete()


def _old() -> QuerySet[Replay]:
    return Replay.objects.filter(started_at__lt=timezone.now() - KEPT_FOR)


def is_replay_due() -> bool:
    return _unleased().exists()


def replay_in_background() -> None:
    """On a thread of its own, because a task would hold up the other chores."""
    in_background_if_free(run_next_replay, seats=_running, name="replay")


def run_next_replay() -> None:
    if replay := claim_replay():
        Run(replay).run()


def claim_replay() -> Replay | None:
    lease, oldest = uuid.uuid4(), _unleased().order_by("started_at").values_list("pk").first()
    claim = {"lease": lease, "leased_until": timezone.now() + LEASE, "attempts": F("attempts") + 1}
    if oldest and _unleased().filter(pk__in=oldest).update(**claim):
        return Replay.objects.filter(lease=lease).select_related("against").first()
    return None


def _unleased() -> QuerySet[Replay]:
    under_way = Replay.objects.filter(state__in=Replay.UNDER_WAY)
    return under_way.exclude(leased_until__gt=timezone.now())


class Run:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._leased = Replay.objects.filter(pk=replay.pk, lease=replay.lease)

    def run(self) -> None:
        with heartbeat(self._renew, every=LEASE / 3), suppress(_LeaseLost):
            error = self._attempt()
            state = Replay.State.FAILED if error else Replay.State.DONE
            self._update(state=state, error=storable(error)[:500], lease=None)

    def _renew(self) -> None:
        self._leased.update(leased_until=timezone.now() + LEASE)

    def _update(self, **fields: object) -> None:
        if not self._leased.update(**fields):
            raise _LeaseLost

    def _attempt(self) -> str:
        """Says what went wrong, if anything did."""
        if self._replay.attempts > MOST_ATTEMPTS:
            return f"The worker stopped {MOST_ATTEMPTS} times during this replay."
        try:
            self._compare_all()
        except _LeaseLost:
            raise
        except JudgmentError as error:
            return f"{error} {error.detail}".strip()
        except Exception as error:
            name = log_without_message(logger, error)
            return f"The replay ended in an unexpected error ({name})."
        return ""

    def _compare_all(self) -> None:
        owed = list(self._replay.trials.filter(after__isnull=True).values_list("ticket", flat=True))
        self._update(state=Replay.State.JUDGING)
        for comparison in comparisons(self._replay, owed, self._show_fitting):
            self._update(state=Replay.State.JUDGING, thresholds=list(_measured(comparison)))
            for ticket_id in comparison.ticket_ids:
                # A replay books its turns ahead, so a live ticket gets only one that it lets pass.
                give_way(seconds=LONGEST_PAUSE + between_turns().total_seconds())
                self._try(ticket_id, comparison)

    def _show_fitting(self, _share: float) -> None:
        self._update(state=Replay.State.FITTING)

    def _try(self, ticket_id: int, comparison: Comparison) -> None:
        ticket = Ticket.objects.select_related("judgment__version").filter(pk=ticket_id).first()
        if ticket is None:
            return
        try:
            before, after = comparison.before.outcome(ticket), comparison.after.outcome(ticket)
        except (AccessDenied, BackendUnavailable):
            raise
        except JudgmentError as error:
            self._skip(ticket_id, error)
            return
        with transaction.atomic():
            self._update(state=Replay.State.JUDGING)
            trial = self._replay.trials.filter(ticket=ticket_id)
            trial.update(before=before.model_dump(mode="json"), after=after.model_dump(mode="json"))

    def _skip(self, ticket_id: int, error: JudgmentError) -> None:
        """One rejected ticket is the ticket's fault. Several, or all, are the draft's."""
        self._replay.skipped += 1
        with transaction.atomic():
            self._update(skipped=self._replay.skipped)
            self._replay.trials.filter(ticket=ticket_id).delete()
        if self._replay.skipped >= MOST_SKIPPED or not self._replay.trials.exists():
            raise error


def _measured(comparison: Comparison) -> Iterator[tuple[str, str, str]]:
    """Thresholds that spot checks set on either side, which the editor does not show."""
    sides = comparison.before, comparison.after
    for key in sorted(sides[0].thresholds.keys() | sides[1].thresholds.keys()):
        if all(side.criteria.get(key) for side in sides):
            old, new = (
                s.thresholds.get(key) or Threshold(s.criteria[key].threshold) for s in sides
            )
            yield sides[1].criteria[key].name, str(old), str(new)
