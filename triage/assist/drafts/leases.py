"""The drafts that are owed, and what the worker that holds one may record."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from triage.assist.drafts.models import Draft
from triage.leases import claim_first
from triage.tickets.models import Ticket

SOURCE_DELETED = "A ticket that the model had read has been deleted. Ask again."


class LeaseLost(Exception):
    """The agent has stopped the draft, another worker has taken it over, or a source is gone."""


def due_drafts() -> QuerySet[Draft]:
    # In the index's order. By id, SQLite would read every draft there has been, each second.
    return Draft.objects.filter(ready_at__lte=timezone.now()).order_by("ready_at")


def claim_next() -> Draft | None:
    return claim_first(due_drafts().select_related("ticket", "agent"))


def record(draft: Draft, *, drew_on: Collection[int] = (), **fields: object) -> None:
    """An erasure finds a draft by `drew_on`. One that came before this record is caught here."""
    with transaction.atomic():
        if Ticket.objects.filter(pk__in=drew_on).count() == len(drew_on):
            if not draft.still_leased().update(**fields):
                raise LeaseLost
            draft.drew_on.add(*drew_on)
            return
    finish(draft, failure=SOURCE_DELETED, steps=[])
    raise LeaseLost


def finish(draft: Draft, **fields: object) -> None:
    record(draft, drew_on=(), ready_at=None, lease=None, **fields)
