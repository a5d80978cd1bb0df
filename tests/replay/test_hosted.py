from types import SimpleNamespace

import pytest
from django.utils import timezone

from tests.support.desk import arrive, republish, signed_in, whereabouts, work
from tests.support.queue import judge_waiting
from tests.support.replays import (
    add_refund_rule,
    add_returns,
    be_strict,
    edited,
    moves,
    replayed,
    reword_urgency,
    started,
)
from tests.support.service import Reply
from triage.criteria.checking import checked
from triage.errors import Refused
from triage.replay.running import run_next_replay
from triage.replay.starting import offers_for
from triage.routing import giving_way
from triage.routing.queue import pacing
from triage.tickets.models import Event, Judgment, Ticket

LIKELY = {"billing": 0.9, "technical": 0.1}


def calls_announced(admin, *edits):
    return offers_for(admin, checked(edited(admin, *edits)))[0].calls


def test_a_new_threshold_is_replayed_without_a_call(judged, service, admin):
    judged(), judged(department=LIKELY)
    assert calls_announced(admin, be_strict) == 0
    results = replayed(admin)
    assert (moves(results), len(service.requests)) == ([("Billing", "Review", 1)], 2)
    assert (results.review.share_before, results.review.share_after) == (0, 0.5)


def test_a_new_rule_is_replayed_without_a_call_and_fires_nothing(judged, service, admin):
    judged(), judged("A refund, please.")
    results = replayed(admin, add_refund_rule)
    assert (moves(results), len(service.requests)) == ([("Billing", "Sales", 1)], 2)
    assert [(rule.name, rule.before, rule.after) for rule in results.rules] == [
        ("Refunds", None, 1)
    ]
    assert "A refund" in signed_in(admin).get("/criteria/replay/tickets/?rule=r").text
    assert not Event.objects.filter(kind="ruled").exists()


def test_switching_a_question_off_is_replayed_without_a_call(judged, service, admin):
    judged(is_spam=True)
    results = replayed(admin, lambda draft: setattr(draft["is_spam"], "mode", "off"))
    assert (moves(results), len(service.requests)) == ([("Spam", "Billing", 1)], 1)


def test_only_reworded_questions_are_asked_and_nothing_is_changed(judged, service, admin):
    judged()
    stored = [list(model.objects.values()) for model in (Ticket, Judgment, Event)]
    service.answer(is_urgent=True)
    assert calls_announced(admin, reword_urgency) == 1
    results = replayed(admin)
    assert [list(request.json["questions"]) for request in service.requests[1:]] == [["is_urgent"]]
    assert [(m.old.key, m.new.key, m.count) for m in results.priority_moves] == [
        ("low", "urgent", 1)
    ]
    assert [list(model.objects.values()) for model in (Ticket, Judgment, Event)] == stored


def test_the_next_replay_does_not_buy_the_same_answers(judged, service, admin):
    judged()
    service.answer(department="returns")
    replayed(admin, add_returns)
    assert calls_announced(admin, be_strict) == 0
    assert (moves(replayed(admin)), len(service.requests)) == ([("Billing", "Returns", 1)], 2)


def test_before_means_the_published_wording_not_the_one_that_judged(judged, service, admin):
    judged()
    republish(reword_urgency)
    service.answer(is_urgent=True)
    assert calls_announced(admin, add_returns) == 2
    assert (replayed(admin).priority_moves, len(service.requests)) == ([], 3)


def test_a_new_threshold_leaves_out_tickets_that_would_cost_a_call(judged, admin):
    judged()
    republish(reword_urgency)
    with pytest.raises(Refused, match="judged with today’s model and wording"):
        replayed(admin, be_strict)
    newer = judged()
    assert [pair.ticket_id for pair in replayed(admin).recent] == [newer.pk]


def test_what_people_settled_does_not_hide_a_move(judged, api, admin):
    ticket = judged(department=LIKELY)
    api.label(ticket, department="sales")
    results = replayed(admin, be_strict)
    assert (moves(results), whereabouts(ticket)[1]) == ([("Billing", "Review", 1)], "sales")
    assert (results.placing["wrong"].before, results.placing["wrong"].after) == (1, 0)


def test_a_refused_key_ends_the_replay_and_keeps_what_was_paid_for(judged, service, admin):
    judged(), judged()
    service.on_request = lambda: service.replies.append(Reply(401))
    replay = replayed(admin, reword_urgency).replay
    assert (replay.state, "refused the API key" in replay.error) == ("failed", True)
    assert calls_announced(admin) == 1


@pytest.mark.parametrize(("rejected", "state"), [(1, "done"), (5, "failed")])
def test_a_few_rejected_tickets_are_left_out(db, service, admin, rejected, state):
    for _ in range(6):
        arrive()
    work()
    service.replies = [Reply(422, {"detail": "Too long"})] * rejected
    replay = replayed(admin, reword_urgency).replay
    assert (replay.state, replay.skipped, "Too long" in replay.error) == (
        state,
        rejected,
        state == "failed",
    )


def test_a_replay_leaves_turns_for_live_tickets(judged, admin, settings, later, monkeypatch):
    def sleep(seconds):
        later(seconds)
        judge_waiting()

    for _ in range(3):
        judged()
    clock = SimpleNamespace(sleep=sleep, monotonic=lambda: timezone.now().timestamp())
    for module in (giving_way, pacing):
        monkeypatch.setattr(module, "time", clock)
    settings.BACKEND_RATE_LIMIT = 30
    pacing.book_call()
    started(admin, reword_urgency)
    live = arrive()
    run_next_replay()
    assert whereabouts(live)[0] == "auto"


def test_choosing_a_department_withdraws_an_earlier_spam_answer(judged, api, admin):
    ticket = judged()
    api.label(ticket, is_spam=True)
    api.label(ticket, department="billing")
    assert [figure.name for figure in replayed(admin, be_strict).accuracy] == ["Department"]
