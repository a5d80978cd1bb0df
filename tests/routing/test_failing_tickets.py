"""A ticket that keeps failing harms neither the others nor itself."""

from types import SimpleNamespace

import pytest
from django.db import connection, transaction

from judgments import InvalidRequest
from tests.support.desk import arrive, fresh, retire, whereabouts, work
from tests.support.queue import claim_next, judge_waiting
from tests.support.service import Reply
from triage.intake.follow_ups import accept_follow_up
from triage.routing import retiring
from triage.routing.models import Job
from triage.routing.queue import dispatching, jobs, sweeping
from triage.routing.queue.judging import inquiry_for, record
from triage.routing.tasks import sweep

pytestmark = pytest.mark.django_db

GARBAGE = Reply(body=b"garbage")
# Each raises OperationalError, as an outage does.
PAST_A_LIMIT = {
    "postgresql": "DO $$ BEGIN RAISE program_limit_exceeded; END $$",
    "sqlite": "SELECT abs(-9223372036854775808)",
}


@pytest.fixture
def try_at(service, monkeypatch):
    """At each of these seconds, one worker starts a job if it will, and awaits the answer."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(dispatching, "time", clock)
    dispatcher = dispatching.Dispatcher()

    def step(*moments):
        for clock.now in moments:
            dispatcher.step()
            while dispatcher.is_busy:
                dispatcher.wait()
                dispatcher.store_answers()

    return step


def have_failed(count):
    for _ in range(count):
        arrive()
    Job.objects.update(last_error="The backend's response is not a System One result.")


def break_for(ticket, monkeypatch, module, name):
    """Makes a function, whose first argument is a ticket or a job, fail for this one."""
    real = getattr(module, name)

    def broken(subject, *rest):
        if subject.pk == ticket.pk:
            raise KeyError
        return real(subject, *rest)

    monkeypatch.setattr(module, name, broken)


@pytest.mark.parametrize("is_live", [True, False])
def test_a_new_ticket_does_not_queue_behind_those_that_always_fail(service, try_at, is_live):
    have_failed(5)
    new = arrive()
    Job.objects.filter(pk=new.pk).update(is_live=is_live)
    service.replies = [GARBAGE]
    try_at(0, 1)
    assert whereabouts(new)[0] == "auto"


def test_a_new_ticket_does_not_sit_out_the_rest_that_they_cause(service, try_at):
    have_failed(6)
    service.replies = [GARBAGE] * 5
    try_at(0, 1, 2, 4, 8, 9)
    assert len(service.requests) == 5
    new = arrive()
    try_at(9)
    assert whereabouts(new)[0] == "auto"


def test_an_answer_that_the_database_always_refuses_holds_up_no_other(service, monkeypatch):
    def refuse(inquiry, outcome):
        if inquiry.job.pk == flawed.pk:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(PAST_A_LIMIT[connection.vendor])
        return record(inquiry, outcome)

    flawed, other = arrive(), arrive()
    monkeypatch.setattr(dispatching, "record", refuse)
    judge_waiting()
    assert [whereabouts(ticket)[0] for ticket in (flawed, other)] == ["waiting", "auto"]


def test_a_call_that_cannot_be_started_shows_in_review(service, monkeypatch):
    flawed, other = arrive(), arrive()
    break_for(flawed, monkeypatch, dispatching, "inquiry_for")
    judge_waiting()
    assert "unexpected error (KeyError)" in fresh(flawed).review_reasons[0]
    assert whereabouts(other)[0] == "auto"


def test_a_ticket_that_cannot_be_shown_stops_neither_the_sweep_nor_pages(api, later, monkeypatch):
    flawed, other = arrive(), arrive()
    break_for(flawed, monkeypatch, sweeping, "show_failure")
    later(121)
    sweep()
    assert api.ids("routing=review") == [other.pk]


def test_a_ticket_that_cannot_be_moved_stops_neither_publishing_nor_the_sweep(judged, monkeypatch):
    flawed, other = judged(), judged()
    break_for(flawed, monkeypatch, retiring, "place")
    retire("billing", to="sales")
    sweep()
    assert whereabouts(other)[1] == "sales"


def test_a_rejection_at_the_deadline_keeps_its_cause(later, monkeypatch):
    def reject_first(ticket_id):
        record(inquiry, InvalidRequest("Rejected."))
        return lock(ticket_id)

    ticket, lock = arrive(), sweeping.lock
    later(121)
    inquiry = inquiry_for(claim_next())
    monkeypatch.setattr(sweeping, "lock", reject_first)
    sweeping.show_overdue()
    assert fresh(ticket).review_reasons == ["Not judged. Rejected."]


def test_a_follow_up_that_arrives_while_another_is_being_rejected_is_judged(judged):
    ticket = judged()
    accept_follow_up(ticket=ticket, body="Unreadable", author="")
    inquiry = inquiry_for(claim_next())
    later, _ = accept_follow_up(ticket=ticket, body="It is urgent now.", author="")
    record(inquiry, InvalidRequest("Rejected."))
    assert inquiry_for(claim_next()).follow_up == later


def test_crashes_count_only_while_no_call_ends(service, later):
    ticket = arrive()
    for _ in range(jobs.MAX_CRASHES):
        claim_next()
        later(61)
        service.replies = [Reply(500)]
        work()
        later(31)
    work()
    assert whereabouts(ticket)[0] == "auto"
