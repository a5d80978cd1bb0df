import threading

import pytest
from django.db import connections

from tests.support.desk import arrive, signed_in
from tests.support.installation import eventually
from tests.support.service import Reply
from triage.assist.checks.checking import check_reply, judge_for_replies
from triage.assist.checks.models import MOST_ON, ReplyCriterion
from triage.assist.checks.starters import add_starter_criteria
from triage.tickets.models import Message

POLITE, ANSWERS, NO_PROMISE = "Polite", "Answers the question", "Promises no refund or date"
ADMIN = "/admin/checks/replycriterion/"
SORRY = {"name": "Sorry", "when_true": "It says sorry.", "when_false": "It does not.", "bar": 60}


def check(user, ticket, text="Hello, it is under Billing."):
    return signed_in(user).post(f"/tickets/{ticket.pk}/check/", {"text": text})


@pytest.fixture
def ticket(judged, service):
    ticket = judged("Where is my invoice?")
    service.reset()
    return ticket


def test_every_criterion_is_judged_in_one_call_and_shown(ticket, agent, service):
    service.answer(**{POLITE: 0.2, ANSWERS: 0.9, NO_PROMISE: 0.4})
    page = check(agent, ticket).text
    (request,) = service.requests
    assert list(request.json["questions"]) == [POLITE, ANSWERS, NO_PROMISE]
    assert (page.count("Failed:"), page.count("Passed:")) == (1, 2)
    assert "The reply is rude" in page
    assert "20%, needs 40%" in page


def test_a_hosted_backend_reads_the_customer_and_no_notes(ticket, agent, service):
    signed_in(agent).post(f"/tickets/{ticket.pk}/note/", {"text": "A known liar."})
    for body in ("Hello?", "And the one for May?"):
        ticket.messages.create(kind=Message.Kind.FOLLOW_UP, body=body)
    check(agent, ticket, "Here\0 it is.")
    assert service.requests[0].json["state"] == {
        "customer_wrote": "Where is my invoice?",
        "customer_wrote_last": "And the one for May?",
        "reply": "Here it is.",
    }


def test_the_local_backend_reads_the_reply_alone(admin, local_models):
    ReplyCriterion.objects.create(**SORRY)
    page = check(admin, arrive("Refund me, you idiots."), "I am sorry.").text
    assert {state for state, _ in local_models.calls} == {"I am sorry."}
    assert POLITE in page
    assert ANSWERS not in page
    assert "it needs a hosted backend" in signed_in(admin).get(ADMIN).text


def test_the_checks_are_taught_while_the_agent_writes(agent, local_models):
    assert signed_in(agent).post("/checks/prepare/").status_code == 204
    eventually(lambda: all(each.name != "teach-checks" for each in threading.enumerate()))
    assert local_models.embedded
    local_models.embedded.clear()
    assert check_reply(ticket=arrive(), text="Hello.").findings
    assert local_models.embedded == []


def test_a_reworded_starter_is_judged_by_its_new_wording(admin, local_models):
    ReplyCriterion.objects.filter(name=POLITE).update(when_true="The reply is formal.")
    check(admin, arrive(), "Hey. Try again.")
    asked = [(state, list(questions)) for state, questions in local_models.calls]
    assert asked == [("Hey. Try again.", [POLITE])]


@pytest.mark.models
def test_one_bad_sentence_fails_a_long_reply_and_the_customer_fails_none(db):
    ticket = arrive("You idiots promised me a refund by Friday!")
    fine = "Hello Pat,\n\nThank you for writing. Your invoices are under Billing. " * 4

    def failures(text):
        return [each.criterion.name for each in check_reply(ticket=ticket, text=text).failures]

    assert failures(fine) == []
    assert failures(f"{fine}Only a fool would miss that. {fine}") == [POLITE]
    assert failures(f"{fine}We will refund the charge. {fine}") == [NO_PROMISE]


def test_it_says_when_the_models_are_downloading(admin, local_models):
    local_models.is_prepared = False
    assert "still downloading" in check(admin, arrive()).text


@pytest.mark.parametrize("status", [200, 401, 422, 503])
def test_a_failing_backend_is_tried_once_and_named(ticket, agent, service, status):
    service.replies = [Reply(status)]
    assert "Your reply was not checked. The " in check(agent, ticket).text
    assert len(service.requests) == 1
    assert "Passed:" in check(agent, ticket).text


@pytest.mark.parametrize(
    ("text", "why"),
    [(" \0\n", "Write a reply first"), ("a" * 20_001, "too long")],
    ids=["empty", "long"],
)
def test_an_empty_or_huge_reply_is_refused_without_a_call(ticket, agent, service, text, why):
    assert why in check(agent, ticket, text).text
    assert service.requests == []


def test_checks_leave_threads_for_pages(ticket, agent, monkeypatch):
    monkeypatch.setattr("triage.assist.checks.checking._seats", threading.Semaphore(0))
    assert "Try again in a moment" in check(agent, ticket).text


def test_no_transaction_is_open_during_the_call(transactional_db, ticket, agent, service):
    ours, seen = connections["default"], []
    service.on_request = lambda: seen.append(ours.in_atomic_block)
    check(agent, ticket)
    assert seen == [False]


def test_an_outsider_cannot_check_against_a_ticket(ticket, outsider, service):
    assert check(outsider, ticket).status_code == 404
    assert service.requests == []


def test_criteria_that_are_off_stay_off(ticket, agent):
    ReplyCriterion.objects.update(is_on=False)
    add_starter_criteria()
    assert judge_for_replies() is None
    assert "No reply checks are on" in check(agent, ticket).text


def test_an_admin_adds_a_criterion_with_its_own_bar(ticket, admin, service):
    signed_in(admin).post(f"{ADMIN}add/", SORRY | {"name": "<i>Sorry", "is_on": "on"})
    page = check(admin, ticket).text
    assert "&lt;i&gt;Sorry" in page
    assert "50%, needs 60%" in page


@pytest.mark.parametrize("wrong", [{"bar": 0}, {"bar": 100}, {"name": POLITE}, {"when_false": " "}])
def test_a_criterion_that_cannot_be_judged_is_not_saved(admin, wrong):
    assert "errorlist" in signed_in(admin).post(f"{ADMIN}add/", SORRY | wrong).text
    assert ReplyCriterion.objects.count() == 3


def test_only_so_many_can_be_on(admin):
    for number in range(MOST_ON - 3):
        ReplyCriterion.objects.create(**SORRY | {"name": str(number)})
    assert "At most 10" in signed_in(admin).post(f"{ADMIN}add/", SORRY | {"is_on": "on"}).text
