import threading

import pytest
from standardwebhooks import WebhookVerificationError

from tests.support.desk import at_once, fresh
from tests.support.webhooks import TOKEN, deliver, reply, subscribe
from triage.webhooks import sending
from triage.webhooks.attempts import SECONDS_BEFORE_RETRY
from triage.webhooks.managing import change_webhook, resend, rotate_secret, send_test
from triage.webhooks.models import Delivery, Topic, Webhook
from triage.webhooks.queueing import queue_deliveries
from triage.webhooks.tasks import prune_deliveries


def test_retries_back_off_and_end_and_a_resend_is_the_same_message(receiver, judged, later, api):
    webhook = subscribe(receiver.url, Topic.ROUTED)
    receiver.replies = [500] * 9
    ticket = judged()
    deliver()
    api.patch(ticket, status="resolved")
    for tries, seconds in enumerate(SECONDS_BEFORE_RETRY, start=1):
        later(seconds - 4)
        deliver()
        assert len(receiver.requests) == tries
        later(5)
        deliver()
    later(86400)
    deliver()
    assert (len(receiver.requests), Delivery.objects.get().state) == (9, "failed")
    assert fresh(webhook).is_failing

    resend(deliveries=Delivery.objects.all())
    deliver()
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.requests}) == 1
    assert receiver.requests[-1].verify(webhook.secret)["data"]["ticket"]["status"] == "open"
    assert (Delivery.objects.get().state, fresh(webhook).is_failing) == ("delivered", False)


def test_one_rejected_delivery_holds_up_no_other(webhook, receiver, judged):
    receiver.replies = [400]
    judged(), judged()
    deliver()
    states = Delivery.objects.order_by("pk").values_list("state", flat=True)
    assert list(states) == ["waiting", "delivered"]


def test_retry_after_pauses_the_whole_webhook(webhook, receiver, judged, later):
    receiver.replies = [reply(429, Retry_After=30)]
    judged(), judged()
    for seconds, requests in ((0, 1), (20, 1), (11, 3)):
        later(seconds)
        deliver()
        assert len(receiver.requests) == requests


def test_gone_switches_it_off_and_what_happens_meanwhile_is_not_sent(webhook, receiver, judged):
    receiver.replies = [410]
    judged()
    waiting = judged()
    deliver()
    assert (len(receiver.requests), fresh(webhook).is_on) == (1, False)
    judged()
    change_webhook(webhook=webhook, fields=["is_on"])
    deliver()
    assert [each.json["data"]["ticket"]["id"] for each in receiver.requests[1:]] == [waiting.pk]


def test_a_dead_workers_delivery_is_sent_when_its_lease_ends(
    webhook, receiver, judged, later, monkeypatch
):
    def die(_):
        raise SystemExit

    judged()
    with monkeypatch.context() as patch:
        patch.setattr(sending, "attempt", die)
        with pytest.raises(SystemExit):
            deliver()
    deliver()
    assert receiver.requests == []
    later(11)
    deliver()
    assert (len(receiver.requests), Delivery.objects.get().attempts) == (1, 2)


def test_several_workers_send_each_event_once(transactional_db, webhook, receiver, judged):
    tickets = [judged().pk for _ in range(4)]
    assert at_once(deliver, deliver, deliver) == [None] * 3
    assert [each.json["data"]["ticket"]["id"] for each in receiver.requests] == tickets


def test_a_stuck_receiver_holds_up_neither_another_nor_tickets(
    transactional_db, receiver, other_receiver, judged
):
    is_stuck, may_answer = threading.Event(), threading.Event()
    receiver.replies = [lambda out: (is_stuck.set(), may_answer.wait(10), reply(204)(out))]
    subscribe(receiver.url, name="A")
    subscribe(other_receiver.url, name="B")
    judged()
    queue_deliveries()
    stuck, healthy = sending.send_in_background()
    healthy.join()
    assert is_stuck.wait(10)
    judged()
    deliver()
    assert (len(receiver.requests), len(other_receiver.requests)) == (1, 2)
    may_answer.set()
    stuck.join()
    assert len(receiver.requests) == 2


def test_the_old_secret_also_signs_for_a_day(webhook, receiver, later):
    new = rotate_secret(webhook=webhook)
    send_test(webhook=fresh(webhook))
    assert receiver.requests[0].verify(new) == receiver.requests[0].verify(webhook.secret)
    later(86401)
    send_test(webhook=fresh(webhook))
    assert receiver.requests[1].verify(new)["type"] == "webhook.test"
    with pytest.raises(WebhookVerificationError):
        receiver.requests[1].verify(webhook.secret)
    stored = str(list(Webhook.objects.values()))
    assert not any(secret in stored for secret in (new[6:], webhook.secret[6:], TOKEN))


def test_a_changed_secret_key_is_explained_and_can_be_recovered_from(webhook, receiver, settings):
    settings.SECRET_KEY = "another"
    assert "TRIAGE_SECRET_KEY has changed" in send_test(webhook=fresh(webhook)).words
    change_webhook(webhook=webhook, fields=[], url=receiver.url)
    assert "Rotate it" in send_test(webhook=fresh(webhook)).words
    secret = rotate_secret(webhook=webhook)
    send_test(webhook=fresh(webhook))
    assert receiver.requests[0].verify(secret)


def test_an_address_that_is_no_longer_listed_fails_visibly(webhook, receiver, judged, settings):
    settings.WEBHOOK_ALLOW = []
    judged()
    deliver()
    assert receiver.requests == []
    assert "TRIAGE_WEBHOOK_ALLOW" in fresh(webhook).failure


def test_deliveries_go_after_30_days_or_with_their_ticket(webhook, judged, later):
    judged()
    later(2 * 86400)
    kept, deleted = judged(), judged()
    deliver()
    later(29 * 86400)
    deleted.delete()
    prune_deliveries()
    assert Delivery.objects.get().ticket == kept
