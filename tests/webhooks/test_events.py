from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.desk import act, fresh
from tests.support.service import TORN
from tests.support.webhooks import deliver, subscribe
from triage.criteria.models import Department
from triage.routing.actions.undoing import undo_last
from triage.routing.queue.sweeping import record_breaches
from triage.similarity.models import Incident
from triage.tickets.choices import SAMPLE_SOURCE
from triage.tickets.clock import expect_reply
from triage.tickets.models import Event, Ticket
from triage.tickets.wire import time_on_wire
from triage.webhooks import queueing
from triage.webhooks.models import Delivery, Topic, Webhook
from triage.webhooks.queueing import queue_deliveries
from triage.webhooks.tasks import send_webhooks


@pytest.fixture
def heard(receiver):
    """Delivers, and gives the payloads that are new since it was last asked."""

    def hear():
        receiver.requests.clear()
        deliver()
        return [request.json for request in receiver.requests]

    return hear


def types(payloads):
    return [payload["type"] for payload in payloads]


def test_a_routed_ticket_is_sent_once_signed_and_as_the_api_gives_it(
    webhook, receiver, judged, api
):
    ticket = judged("Rechnung für 退款 🙂", subject="Two\nlines")
    api.patch(ticket, tags=["vip"])
    deliver()
    deliver()
    (request,) = receiver.requests
    payload = request.verify(webhook.secret)
    assert payload["type"] == "ticket.routed"
    assert payload["data"] == {"ticket": api.get(f"{ticket.pk}/").json()}
    assert "Rechnung" not in str(list(Delivery.objects.values()))


def test_a_ticket_is_followed_from_review_to_its_end(webhook, heard, judged, api):
    ticket = judged(department=TORN)
    assert types(heard()) == ["ticket.needs_review"]
    api.label(ticket, department="sales", frustration=0, is_urgent=True)
    corrected, routed = heard()
    assert corrected["data"]["answers"] == {"department": "sales", "is_urgent": "true"}
    assert corrected["data"]["by"] == "admin (API key)"
    assert (routed["type"], routed["data"]["ticket"]["department"]) == ("ticket.routed", "sales")
    api.patch(ticket, priority="low")
    assert types(heard()) == ["ticket.routed"]
    api.patch(ticket, status="pending", tags=["vip"])
    assert heard() == []
    api.patch(ticket, status="resolved")
    assert types(heard()) == ["ticket.resolved"]


def test_only_an_answer_that_differs_is_a_correction(receiver, heard, judged, api):
    subscribe(receiver.url, Topic.CORRECTED)
    ticket = judged()
    for department in ("billing", "sales", "sales", "billing"):
        api.label(ticket, department=department)
    answers = [payload["data"]["answers"]["department"] for payload in heard()]
    assert answers == ["sales", "billing"]


def test_each_move_says_where_it_put_the_ticket(receiver, heard, judged, api):
    subscribe(receiver.url, Topic.ROUTED)
    api.patch(judged(), department="sales")
    assert [each["data"]["ticket"]["department"] for each in heard()] == ["billing", "sales"]


def test_reopening_and_its_undo_are_told(webhook, heard, judged, api, admin):
    ticket = judged(department=TORN)
    api.patch(ticket, status="resolved")
    assert types(heard()) == ["ticket.resolved"]
    act(admin, fresh(ticket), action="status:open")
    assert types(heard()) == ["ticket.needs_review"]
    undo_last(by=admin)
    assert types(heard()) == ["ticket.resolved"]


def test_a_breach_names_the_target_and_its_deadline(receiver, heard, judged, later):
    subscribe(receiver.url, Topic.BREACHED)
    ticket = judged()
    expect_reply(ticket)
    later(14 * 86400)
    record_breaches()
    missed = {each["data"]["target"]: each["data"]["due_at"] for each in heard()}
    assert missed.keys() == {"first_reply", "resolution"}
    assert missed["first_reply"] == time_on_wire(ticket.reply_due_at)


def test_filters_keep_only_their_departments_and_priorities(receiver, heard, judged):
    webhook = subscribe(receiver.url, priorities=["urgent", "high"])
    webhook.departments.set(Department.objects.filter(key="billing"))
    judged()
    judged(department="sales", is_urgent=True)
    judged(department=TORN, is_urgent=True)
    wanted = judged(is_urgent=True)
    assert [each["data"]["ticket"]["id"] for each in heard()] == [wanted.pk]


def test_the_past_history_samples_and_spam_send_nothing(receiver, heard, judged):
    judged()
    subscribe(receiver.url)
    Ticket.objects.filter(pk=judged().pk).update(is_history=True)
    Ticket.objects.filter(pk=judged().pk).update(source=SAMPLE_SOURCE)
    judged(is_spam=True)
    assert heard() == []
    assert not Event.objects.filter(is_handled=False).exists()


def test_an_import_of_open_tickets_floods_no_channel(receiver, judged, later):
    program = subscribe(receiver.url)
    channel = subscribe(receiver.url, format=Webhook.Format.SLACK)
    overdue, in_time = judged(), judged(department=TORN)
    Ticket.objects.update(is_backlog=True)
    Ticket.objects.filter(pk=overdue.pk).update(
        created_at=timezone.now() - timedelta(days=30), due_at=timezone.now()
    )
    later((in_time.due_at - timezone.now()).total_seconds() + 1)
    record_breaches()
    queue_deliveries()
    assert list(channel.deliveries.values_list("ticket", "topic")) == [(in_time.pk, Topic.BREACHED)]
    assert {each.topic for each in program.deliveries.filter(ticket=overdue)} == {
        Topic.ROUTED,
        Topic.BREACHED,
    }


def test_an_event_that_commits_after_a_later_one_is_still_sent(webhook, heard, judged):
    early, late = judged(), judged()
    unseen = list(early.events.all())
    early.events.all().delete()
    assert [each["data"]["ticket"]["id"] for each in heard()] == [late.pk]
    Event.objects.bulk_create(unseen)
    assert [each["data"]["ticket"]["id"] for each in heard()] == [early.pk]


def test_a_backlog_of_events_is_taken_in_turns(webhook, heard, judged, monkeypatch):
    monkeypatch.setattr(queueing, "EVENTS_READ", 2)
    for _ in range(3):
        judged()
    assert [len(heard()) for _ in range(3)] == [2, 1, 0]


def incident_of(*tickets):
    incident = Incident.objects.create(started_at=timezone.now(), last_arrival_at=timezone.now())
    for typicality, ticket in enumerate(tickets):
        incident.members.create(ticket=ticket, typicality=typicality)
    return incident


def test_an_incident_is_told_once_with_the_tickets_that_pass(receiver, heard, judged):
    incident_of(judged())
    deliver()
    webhook = subscribe(receiver.url, Topic.INCIDENT)
    webhook.departments.set(Department.objects.filter(key="billing"))
    first, typical, sample = judged(), judged(), judged()
    Ticket.objects.filter(pk=sample.pk).update(source=SAMPLE_SOURCE)
    incident_of(sample)
    incident = incident_of(first, typical, judged(department="sales"))
    (payload,) = heard()
    assert payload["data"]["incident"]["ticket_ids"] == [first.pk, typical.pk]
    assert payload["data"]["ticket"]["id"] == typical.pk
    incident.members.create(ticket=judged())
    assert heard() == []


def test_an_idle_chore_makes_two_queries(webhook, judged, django_assert_num_queries):
    judged()
    deliver()
    with django_assert_num_queries(2):
        send_webhooks()


def test_queries_do_not_grow_with_events(webhook, judged, api):
    counts = []
    for tickets in (1, 4):
        for _ in range(tickets):
            api.label(judged(), department="sales")
        with CaptureQueriesContext(connection) as queries:
            queue_deliveries()
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_event_that_cannot_be_read_holds_up_no_other(webhook, heard, judged, caplog):
    first, damaged, last = judged(), judged(), judged()
    damaged.events.filter(kind=Event.Kind.DECIDED).update(data={})
    assert [payload["data"]["ticket"]["id"] for payload in heard()] == [first.pk, last.pk]
    assert not Event.objects.filter(is_handled=False).exists()
    assert caplog.text.count("No webhook is told of event") == 1


@pytest.mark.parametrize("reader", ["news_in", "news_of"])
def test_a_passing_database_error_loses_nothing(webhook, heard, judged, monkeypatch, reader):
    incident_of(judged())
    with monkeypatch.context() as patch:
        patch.setattr(queueing, reader, Mock(side_effect=OperationalError))
        with pytest.raises(OperationalError):
            queue_deliveries()
    assert {payload["type"] for payload in heard()} == {Topic.ROUTED, Topic.INCIDENT}


def test_an_incident_that_cannot_be_read_is_passed_over(webhook, judged, monkeypatch, caplog):
    incident = incident_of(judged())
    monkeypatch.setattr(queueing, "news_of", Mock(side_effect=KeyError))
    queue_deliveries()
    queue_deliveries()
    assert caplog.text.count(f"No webhook is told of incident {incident.pk}.") == 1
