"""Several judgments in flight, the shared rate limit, and backing off."""

import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.utils import timezone

from judgments import BackendUnavailable, FakeBackend
from tests.support.desk import arrive, at_once, fresh, published, whereabouts
from tests.support.queue import claim_next, judge_waiting
from tests.support.service import CALM_BILLING, Reply
from triage.routing.models import Job, Pace
from triage.routing.queue import dispatching, jobs
from triage.routing.queue.dispatching import Dispatcher
from triage.routing.queue.judging import record
from triage.routing.queue.pacing import Paced, book_call
from triage.routing.queue.worker import JudgingThread
from triage.tickets.models import Judgment

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _four_at_once(settings, service):
    settings.JUDGMENTS_AT_ONCE = 4


@pytest.fixture
def answering(service):
    """The service holds each call until this is set."""
    event = threading.Event()
    service.on_request = lambda: event.wait(5)
    yield event
    event.set()


def in_hand():
    return set(Job.objects.exclude(lease=None).values_list("pk", flat=True))


def start_all(dispatcher):
    while dispatcher.step():
        pass
    return dispatcher


def finish(dispatcher):
    while dispatcher.is_busy:
        dispatcher.wait()
        dispatcher.store_answers()


def backlog(size):
    tickets = [arrive() for _ in range(size)]
    Job.objects.update(is_live=False)
    return tickets


def test_calls_are_in_flight_together(service):
    service.on_request = threading.Barrier(4, timeout=5).wait
    for _ in range(8):
        arrive()
    judge_waiting()
    assert (len(service.requests), Judgment.objects.count()) == (8, 8)


def test_a_backlog_leaves_a_slot_for_a_live_ticket(answering):
    backlog(6)
    dispatcher = start_all(Dispatcher())
    assert len(in_hand()) == 3
    first, second = arrive(), arrive()
    start_all(dispatcher)
    assert in_hand() & {first.pk, second.pk} == {first.pk}
    answering.set()
    finish(dispatcher)


def test_after_a_crash_each_ticket_runs_alone(service, later, monkeypatch):
    suspects = [arrive().pk for _ in range(3)]
    for _ in suspects:
        claim_next()
    later(10)
    before = arrive()
    later(10)
    after = arrive()
    company = {}

    def watched(inquiry, outcome):
        leased = Job.objects.exclude(lease=None).filter(ready_at__gt=timezone.now())
        company[inquiry.job.pk] = leased.count()
        return record(inquiry, outcome)

    monkeypatch.setattr(dispatching, "record", watched)
    judge_waiting()
    assert [company[suspect] for suspect in suspects] == [1, 1, 1]
    assert [whereabouts(ticket)[0] for ticket in (before, after)] == ["auto"] * 2


def test_a_slow_call_keeps_its_lease(answering, later):
    arrive()
    dispatcher = start_all(Dispatcher())
    for _ in range(3):
        later(10)
        dispatcher.keep_leases()
    assert claim_next() is None
    answering.set()
    finish(dispatcher)


def test_a_lease_that_is_renewed_at_the_last_moment_is_not_taken(later):
    arrive()
    held = claim_next()
    later(16)
    seen = jobs.next_ready()
    jobs.renew_leases([held])
    assert not jobs.claim(seen)


def test_workers_share_the_rate_and_the_next_turn_goes_to_a_live_ticket(service, settings, later):
    settings.BACKEND_RATE_LIMIT = 2
    backlog(3)
    judge_waiting()
    live = arrive()
    judge_waiting()
    assert len(service.requests) == 1
    later(31)
    judge_waiting()
    assert (len(service.requests), whereabouts(live)[0]) == (2, "auto")


@pytest.mark.parametrize("limit", [1, 7, 120])
def test_no_minute_holds_more_calls_than_the_limit(settings, time_machine, limit):
    settings.BACKEND_RATE_LIMIT = limit
    book_call()
    time_machine.move_to(timezone.now() + timedelta(hours=1), tick=False)
    waits = [book_call(within=600) for _ in range(limit + 1)]
    assert waits[0] == 0
    assert 60 < waits[-1] < 62


@pytest.mark.django_db(transaction=True)
def test_processes_that_book_at_once_get_different_turns(settings):
    settings.BACKEND_RATE_LIMIT = 1
    assert at_once(*[book_call] * 5).count(0) == 1


def test_retry_after_holds_back_every_call(service, later):
    service.replies = [Reply(429, headers={"Retry-After": "40"})]
    arrive()
    judge_waiting()
    other = arrive()
    later(30)
    judge_waiting()
    with pytest.raises(BackendUnavailable, match="allows a call in"):
        Paced(FakeBackend(**CALM_BILLING)).ask("Hello", published().questions)
    assert len(service.requests) == 1
    later(11)
    judge_waiting()
    assert (whereabouts(other)[0], Job.objects.count()) == ("auto", 0)


def test_an_absurd_retry_after_holds_the_others_back_for_a_minute(service):
    service.replies = [Reply(429, headers={"Retry-After": "1e300"})]
    arrive()
    judge_waiting()
    assert Pace.objects.get().next_call_at <= timezone.now() + timedelta(seconds=60)


def test_an_outage_is_probed_by_one_call_at_growing_intervals(service, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(dispatching, "time", clock)
    service.replies = [Reply(503)] * 5
    for _ in range(12):
        arrive()
    dispatcher, called_at = Dispatcher(), []
    for clock.now in [step / 4 for step in range(31)]:
        if dispatcher.step():
            called_at.append(clock.now)
            assert clock.now == 0 or not dispatcher.step()
        finish(dispatcher)
    assert called_at == [0, 0.25, 0.75, 1.75, 3.75]
    clock.now = 8
    dispatcher.step()
    finish(dispatcher)
    assert [dispatcher.step(), dispatcher.step()] == [True, True]
    finish(dispatcher)


@pytest.mark.parametrize("crashes", [0, 1])
def test_an_answer_is_kept_while_the_database_is_away(service, monkeypatch, crashes):
    def fail(*_):
        raise OperationalError

    ticket, dispatcher = arrive(), Dispatcher()
    Job.objects.update(crashes=crashes)
    with monkeypatch.context() as patch:
        patch.setattr(dispatching, "record", fail)
        dispatcher.step()
        with pytest.raises(OperationalError):
            finish(dispatcher)
    finish(dispatcher)
    assert (whereabouts(ticket)[0], len(service.requests)) == ("auto", 1)


@pytest.mark.django_db(transaction=True)
def test_stopping_finishes_the_tickets_in_hand_and_takes_no_more(service, monkeypatch):
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    thread = JudgingThread()
    service.on_request = threading.Barrier(4, lambda: thread.stop(seconds=0), timeout=5).wait
    tickets = [arrive() for _ in range(6)]
    thread.wake()
    thread._thread.join(10)
    assert [bool(fresh(ticket).judgment) for ticket in tickets] == [True] * 4 + [False] * 2
    assert in_hand() == set()
