"""A ticket that keeps failing harms neither the others nor itself."""

from types import SimpleNamespace

import pytest

from tests.support.desk import arrive, whereabouts, work
from tests.support.service import Reply
from triage.routing.models import Job
from triage.routing.queue import dispatching, jobs

pytestmark = pytest.mark.django_db


def test_a_new_ticket_does_not_queue_behind_those_that_always_fail(service, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(dispatching, "time", clock)
    for _ in range(5):
        arrive()
    Job.objects.update(last_error="The backend's response is not a System One result.")
    new, dispatcher = arrive(), dispatching.Dispatcher()
    service.replies = [Reply(body=b"garbage")]
    for clock.now in (0, 1):
        dispatcher.step()
        while dispatcher.is_busy:
            dispatcher.wait()
            dispatcher.store_answers()
    assert whereabouts(new)[0] == "auto"


def test_crashes_count_only_while_no_call_ends(service, later):
    ticket = arrive()
    for _ in range(jobs.MAX_CRASHES):
        jobs.claim_next()
        later(61)
        service.replies = [Reply(500)]
        work()
        later(31)
    work()
    assert whereabouts(ticket)[0] == "auto"
