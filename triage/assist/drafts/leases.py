"""The drafts that are owed. A claim is a conditional update; its lease is the right to record."""

import uuid
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.assist.drafts.models import Draft
from triage.tickets.models import Ticket

LEASE = timedelta(seconds=15)
SOURCE_DELETED = "A ticket that the model had read has been deleted. Ask again."


class LeaseLost(Exception):
    """The agent has stopped the draft, another worker has taken it over, or a source is gone."""


def due_drafts() -> QuerySet[Draft]:
    # In the index's order. By id, SQLite would read every draft there has been, each second.
    return Draft.objects.filter(ready_at__lte=timezone.now()).order_by("ready_at")


def claim_next() -> Draft | None:
    while draft := due_drafts().select_related("ticket", "agent").first():
        unclaimed = due_drafts().filter(pk=draft.pk, attempts=draft.attempts)
        draft.lease, draft.attempts = uuid.uuid4(), draft.attempts + 1
        ends = timezone.now() + LEASE
        if unclaimed.update(lease=draft.lease, attempts=draft.attempts, ready_at=ends):
            return draft
    return None


def renew_lease(draft: Draft) -> None:
    _still_leased(draft).update(ready_at=timezone.now() + LEASE)


def record(draft: Draft, *, drew_on: Collection[int] = (), **fields: object) -> None:
    """An erasure finds a draft by `drew_on`. One that came before this record is caught here."""
    with transaction.atomic():
        if Ticket.objects.filter(pk__in=drew_on).count() == len(drew_on):
            if not _still_leased(draft).update(**fields):
                raise LeaseLost
            draft.drew_on.add(*drew_on)
            return
    finish(draft, failure=SOURCE_DELETED, steps=[])
    raise LeaseLost


def finish(draft: Draft, **fields: object) -> None:
    record(draft, drew_on=(), ready_at=None, lease=None, **fields)


def _still_leased(draft: Draft) -> QuerySet[Draft]:
    return Draft.objects.filter(pk=draft.pk, lease=draft.lease)
