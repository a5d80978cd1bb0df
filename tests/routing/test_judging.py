import threading

import pytest
from django.utils import timezone

from judgments import BackendUnavailable, FakeBackend
from tests.support.desk import arrive, at_once, fresh, published, retire, whereabouts, work
from tests.support.queue import claim_next, judge, judge_waiting
from tests.support.service import CALM_BILLING, TORN, Reply
from triage.celery import app
from triage.intake.samples import add_samples
from triage.routing.models import Job, ModelDownload
from triage.routing.queue import jobs
from triage.routing.tasks import sweep
from triage.tickets.models import Judgment, Label

pytestmark = pytest.mark.django_db


def kinds(ticket):
    return list(ticket.events.values_list("kind", flat=True))


def test_one_call_answers_every_criterion_however_often_the_task_runs(judged, service):
    ticket = judged()
    judge_waiting()
    sweep()
    (request,) = service.requests
    assert list(request.json["questions"]) == list(published().questions)
    assert (ticket.judgment.model, ticket.judgment.version_id) == ("jev-1.13.0", 1)
    assert (kinds(ticket), Job.objects.count()) == (["judged", "decided"], 0)


def test_history_and_judgment_hold_no_customer_text(judged):
    ticket = judged("Zanzibar", subject="Zanzibar")
    assert "Zanzibar" not in str([*ticket.events.values(), *ticket.judgments.values()])


def test_live_tickets_go_before_samples():
    add_samples()
    live = arrive()
    assert claim_next().pk == live.pk


@pytest.mark.django_db(transaction=True)
def test_workers_that_claim_at_once_get_different_tickets():
    tickets = [arrive() for _ in range(4)]
    claimed = [job.pk for job in at_once(*[claim_next] * 6) if job]
    assert sorted(claimed) == [ticket.pk for ticket in tickets]


def test_a_result_commits_only_under_the_current_lease(later):
    ticket = arrive()
    slow = claim_next()
    assert claim_next() is None
    later(61)
    current = claim_next()
    judge(slow, FakeBackend(**CALM_BILLING))
    assert whereabouts(ticket)[0] == "waiting"
    for _ in range(2):
        judge(current, FakeBackend(**CALM_BILLING | {"department": "sales"}))
    assert (whereabouts(ticket)[1], Judgment.objects.count()) == ("sales", 1)


def test_a_ticket_that_stops_three_workers_stays_in_review(service, later):
    ticket = arrive()
    for _ in range(3):
        assert claim_next()
        later(61)
    work()
    jobs.retry_failed()
    later(3600)
    work()
    assert service.requests == []
    assert "stopped 3 times" in fresh(ticket).review_reasons[0]


def test_a_passing_failure_is_retried_when_the_server_says(service, later):
    service.replies = [Reply(429, headers={"Retry-After": "40"})]
    ticket = arrive()
    work()
    later(30)
    work()
    assert (whereabouts(ticket)[0], len(service.requests)) == ("waiting", 1)
    later(11)
    work()
    assert whereabouts(ticket)[0] == "auto"


def test_an_outage_shows_in_review_at_the_deadline_and_heals(service, later, api):
    service.replies = [Reply(503)] * 2
    untouched, touched = arrive(), arrive()
    judge_waiting()
    later(121)
    sweep()
    for ticket in (untouched, touched):  # The worker gave up before it reached the second.
        assert "HTTP 503" in fresh(ticket).review_reasons[0]
    api.label(touched, department="sales")
    service.replies = []
    work()
    assert whereabouts(untouched) == ("auto", "billing", "low")
    assert whereabouts(touched) == ("confirmed", "sales", "low")
    assert fresh(untouched).review_reasons == []


def test_the_deadline_holds_with_every_worker_dead(api, later):
    ticket = arrive()
    later(119)
    assert api.ids("routing=review") == []
    later(2)
    shown = api.get(f"{ticket.pk}/").json()
    assert shown["review_reasons"] == ["Not judged. No worker has reached it in time."]


def test_the_first_download_does_not_count_against_the_deadline(api, later):
    ticket = arrive()
    later(600)
    ModelDownload.objects.create(share=0.5, progressed_at=timezone.now())
    assert api.ids("routing=review") == []
    ModelDownload.objects.update(error="No network.")
    later(121)
    assert api.get(f"{ticket.pk}/").json()["review_reasons"] == ["Not judged. No network."]


def test_a_wrong_key_shows_at_once_and_is_tried_again(service, later):
    service.replies = [Reply(401)]
    ticket = arrive()
    work()
    assert "refused the API key" in fresh(ticket).review_reasons[0]
    later(31)
    work()
    assert whereabouts(ticket)[0] == "auto"


def test_a_rejected_ticket_waits_for_a_restart_and_stays_out_of_logs(service, later, caplog):
    service.replies = [Reply(422, {"detail": "Cannot read Zanzibar"})]
    ticket = arrive("Zanzibar")
    work()
    later(3600)
    work()
    assert (whereabouts(ticket)[0], len(service.requests)) == ("review", 1)
    assert "Zanzibar" not in caplog.text + str(list(ticket.events.values()))
    jobs.retry_failed()
    work()
    assert whereabouts(ticket)[0] == "auto"


def test_a_bug_in_a_backend_is_visible_without_quoting_the_ticket(caplog):
    class Broken:
        def ask(self, state, questions):
            raise KeyError(state)

    ticket = arrive("Zanzibar")
    judge(claim_next(), Broken())
    assert "unexpected error (KeyError)" in fresh(ticket).review_reasons[0]
    assert "Zanzibar" not in caplog.text


def test_an_unknown_option_goes_to_review_with_that_reason(service):
    answers = FakeBackend(**CALM_BILLING).ask("", published().questions).model_dump()
    answers["answers"]["department"] |= {"choice": "legal", "probabilities": {"legal": 1}}
    service.replies = [Reply(body=answers)]
    ticket = arrive()
    work()
    assert fresh(ticket).review_reasons == ["Not judged. The backend named an unknown option."]


class Interrupted(FakeBackend):
    """Lets something happen between the question and the answer."""

    def __init__(self, meanwhile, **scripts):
        super().__init__(**CALM_BILLING | scripts)
        self.meanwhile = meanwhile

    def ask(self, state, questions):
        self.meanwhile()
        return super().ask(state, questions)


def test_an_option_retired_during_the_call_goes_to_review_with_that_reason():
    ticket = arrive()
    judge(claim_next(), Interrupted(lambda: retire("billing")))
    assert fresh(ticket).review_reasons == ["The department “Billing” has been retired."]


def test_a_correction_during_the_call_stands_and_is_decided_once(api):
    ticket = arrive()
    backend = Interrupted(
        lambda: api.label(ticket, department="sales", is_urgent=True), is_spam=True
    )
    judge(claim_next(), backend)
    assert whereabouts(ticket) == ("confirmed", "sales", "urgent")
    assert kinds(ticket) == ["labelled", "decided", "judged"]


@pytest.mark.parametrize("change", [{"status": "resolved"}, {"assignee": "agent"}])
def test_late_spam_does_not_take_a_ticket_from_a_person(api, agent, change):
    ticket = arrive()
    judge(claim_next(), Interrupted(lambda: api.patch(ticket, **change), is_spam=True))
    assert fresh(ticket).status == change.get("status", "open")


def test_a_ticket_deleted_during_the_call_is_let_go():
    ticket = arrive()
    assert judge(claim_next(), Interrupted(ticket.delete)) is None
    assert Judgment.objects.count() == 0


def test_a_ticket_deleted_during_a_failing_call_is_let_go():
    def delete_and_fail():
        ticket.delete()
        raise BackendUnavailable("Down.")

    ticket = arrive()
    assert str(judge(claim_next(), Interrupted(delete_and_fail))) == "Down."
    assert Job.objects.count() == 0


def test_only_people_write_labels(judged, service):
    for scripts in ({}, {"is_spam": True}, {"department": TORN}):
        judged(**scripts)
    retire("billing", to="sales")
    assert (Judgment.objects.count(), Label.objects.count()) == (3, 0)


@pytest.mark.django_db(transaction=True)
def test_intake_answers_while_the_broker_hangs(api, monkeypatch):
    hanging, released = threading.Event(), threading.Event()

    def hang(*_, **__):
        hanging.set()
        released.wait(60)
        hanging.clear()

    monkeypatch.setattr(app, "send_task", hang)
    statuses = [api.post({"body": "x"}).status_code for _ in range(3)]
    is_still_hanging = hanging.wait(5)
    released.set()
    assert (statuses, is_still_hanging) == ([201] * 3, True)
