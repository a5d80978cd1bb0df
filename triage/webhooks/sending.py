"""Sends what is due. Each webhook has its own lease and thread, so none waits for another."""

import threading
import uuid
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from triage.background import in_background
from triage.heartbeat import heartbeat
from triage.webhooks.attempts import attempt
from triage.webhooks.models import Delivery, Webhook

LEASE = timedelta(seconds=10)
LONGEST_REST = timedelta(hours=1)


def send_in_background() -> list[threading.Thread]:
    """A task that waited for a receiver would hold up every other chore."""
    return [in_background(partial(send_due, pk), name="webhook") for pk in webhooks_with_work()]


def webhooks_with_work() -> list[int]:
    has_work = Exists(_due().filter(webhook=OuterRef("pk")))
    return list(_free().filter(has_work).values_list("pk", flat=True))


def send_due(webhook_id: int) -> None:
    """Sends one at a time, oldest first, unless another worker already does."""
    lease, rest = uuid.uuid4(), timedelta()
    if not _free().filter(pk=webhook_id).update(lease=lease, busy_until=timezone.now() + LEASE):
        return
    leased = Webhook.objects.filter(pk=webhook_id, lease=lease)
    with heartbeat(lambda: leased.update(busy_until=timezone.now() + LEASE), every=LEASE / 4):
        while not rest and (delivery := _claim_next(webhook_id, leased)):
            answer = attempt(delivery)
            if not answer.is_success:
                rest = min(timedelta(seconds=answer.retry_after), LONGEST_REST)
    leased.update(lease=None, busy_until=timezone.now() + rest if rest else None)


@transaction.atomic
def _claim_next(webhook_id: int, leased: QuerySet[Webhook]) -> Delivery | None:
    """If this worker dies, the delivery is due again as the lease ends."""
    until = timezone.now() + LEASE
    if not leased.filter(is_on=True).update(busy_until=until):
        return None
    due = _due().filter(webhook=webhook_id).select_related("webhook", "ticket")
    if delivery := due.order_by("next_try_at", "pk").select_for_update(of=["self"]).first():
        delivery.attempts, delivery.next_try_at = delivery.attempts + 1, until
        delivery.save(update_fields=["attempts", "next_try_at"])
    return delivery


def _free() -> QuerySet[Webhook]:
    return Webhook.objects.filter(is_on=True).exclude(busy_until__gt=timezone.now())


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(next_try_at__lte=timezone.now())
