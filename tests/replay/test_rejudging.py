import pytest

from judgments import FakeBackend
from tests.support.desk import arrive, fresh, republish, whereabouts, work
from tests.support.queue import claim_next, judge, judge_waiting
from tests.support.replays import add_refund_rule, add_returns, be_strict
from tests.support.service import CALM_BILLING, TORN, Reply
from triage.criteria.models import CriteriaVersion
from triage.replay.models import Rejudge
from triage.replay.rejudging import order_rejudge, queue_rejudges, rejudge_progress
from triage.routing.actions.annotating import add_note, add_tag
from triage.routing.actions.handling import claim_ticket
from triage.routing.actions.labelling import label_ticket
from triage.routing.models import Job
from triage.routing.queue.jobs import job_of, latest_failure
from triage.routing.queue.untouched import untouched_tickets
from triage.routing.reviewing.turns import hold
from triage.routing.tasks import sweep
from triage.routing.training.runs import train_once
from triage.tickets.models import Ticket
from triage.tickets.presence import note_visit

TOUCHES = {
    "claim": lambda ticket, by: claim_ticket(ticket=ticket, by=by),
    "label": lambda ticket, by: label_ticket(ticket=ticket, answers={"is_urgent": False}, by=by),
    "note": lambda ticket, by: add_note(ticket=ticket, body="Mine.", by=by),
    "tag": lambda ticket, by: add_tag(ticket=ticket, name="vip", by=by),
    "reading": lambda ticket, by: note_visit(ticket_id=ticket.pk, by=by),
}


def ordered(edit=add_returns):
    republish(edit)
    order_rejudge(version=CriteriaVersion.objects.latest())


def queued(edit=add_returns):
    ordered(edit)
    train_once()
    queue_rejudges()


def test_a_rejudge_waits_for_the_refit_then_opens_a_round(judged, service):
    ticket = judged()
    ordered()
    queue_rejudges()
    assert (Job.objects.count(), rejudge_progress().awaits_refit) == (0, True)
    train_once()
    queue_rejudges()
    assert (whereabouts(ticket)[:2], rejudge_progress().left) == (("auto", "billing"), 1)
    service.answer(department="returns")
    work()
    assert (whereabouts(ticket)[1], rejudge_progress()) == ("returns", None)
    assert list(ticket.judgments.order_by("round").values_list("round", "version")) == [
        (1, 1),
        (2, 2),
    ]
    assert [event.data["version"] for event in ticket.events.filter(kind="judged")] == [1, 2]


def test_a_rejudge_fires_the_new_versions_rules(judged):
    ticket = judged("A refund, please.")
    queued(add_refund_rule)
    work()
    assert (whereabouts(ticket)[1], ticket.events.filter(kind="ruled").count()) == ("sales", 1)


def test_live_tickets_go_first(judged):
    judged()
    queued()
    live = arrive()
    assert claim_next().pk == live.pk


def test_it_is_queued_in_batches_that_leave_out_newer_judgments(judged, monkeypatch, later):
    monkeypatch.setattr("triage.replay.rejudging.BATCH", 2)
    older = {judged().pk for _ in range(3)}
    queued()
    assert Job.objects.count() == 2
    later(1)
    judged()
    queue_rejudges()
    work()
    again = Ticket.objects.filter(judgment__round=2).values_list("pk", flat=True)
    assert (set(again), Rejudge.objects.count()) == (older, 0)


@pytest.mark.parametrize("touch", TOUCHES.values(), ids=TOUCHES)
def test_a_ticket_touched_during_the_call_is_left_alone(judged, agent, touch):
    class Interrupted(FakeBackend):
        def ask(self, state, questions):
            touch(ticket, agent)
            return super().ask(state, questions)

    ticket = judged()
    queued()
    judge(claim_next(), Interrupted(**CALM_BILLING | {"department": "returns"}))
    assert (whereabouts(ticket)[1], ticket.judgments.count()) == ("billing", 1)
    assert (Job.objects.count(), untouched_tickets().count()) == (0, 0)


def test_a_ticket_touched_in_the_queue_costs_no_call(judged, service, agent):
    ticket = judged(department=TORN)
    queued()
    hold(ticket.pk, agent)
    work()
    assert (len(service.requests), Job.objects.count()) == (1, 0)


def test_spam_resolved_and_unjudged_tickets_are_not_rejudged(judged, api):
    judged(is_spam=True)
    api.patch(judged(), status="resolved")
    arrive()
    assert not untouched_tickets().exists()


@pytest.mark.parametrize(("status", "left", "given_up"), [(503, 1, 0), (401, 1, 0), (422, 0, 1)])
def test_a_failed_rejudge_leaves_the_ticket_as_it_was(
    judged, service, later, status, left, given_up
):
    ticket = judged()
    queued()
    service.replies = [Reply(status)]
    judge_waiting()
    later(3600)
    sweep()
    assert (whereabouts(ticket), fresh(ticket).failure) == (("auto", "billing", "low"), "")
    assert (latest_failure(), job_of(fresh(ticket))) == (None, None)
    assert not ticket.events.filter(kind="failed").exists()
    progress = rejudge_progress()
    assert (progress.left, progress.given_up, bool(progress.error)) == (left, given_up, True)


def test_an_automatic_assignee_does_not_keep_a_ticket_from_reviewers(judged, service, agent):
    ticket = judged()
    Ticket.objects.update(assignee=agent)
    queued()
    service.answer(department=TORN)
    work()
    assert (fresh(ticket).routing, fresh(ticket).assignee) == ("review", None)


@pytest.mark.parametrize("begin", [ordered, queued])
def test_publishing_again_stops_a_rejudge_but_no_first_judgment(judged, begin):
    judged()
    begin()
    waiting = arrive()
    republish(be_strict)
    train_once()
    queue_rejudges()
    assert ([job.pk for job in Job.objects.all()], rejudge_progress()) == ([waiting.pk], None)
