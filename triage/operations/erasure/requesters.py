"""Erases one requester."""

import logging
import time
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction

from triage.batches import PAUSE_SECONDS
from triage.files.models import Import, Problem
from triage.mail.models import Mail
from triage.operations.erasure.finding import Person
from triage.operations.erasure.removing import (
    BATCH,
    forget_rows,
    lock_batch,
    record,
    remove_examples,
    remove_follow_ups,
    remove_tickets,
    return_follow_ups,
)
from triage.operations.models import Erasure
from triage.replies.models import Delivery
from triage.routing.deleting import reopen_duplicates
from triage.tickets.choices import UNFINISHED
from triage.tickets.models import Ticket
from triage.tickets.requesters import requester_key

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preview:
    """`unread_files` counts the imports that may yet bring the person in."""

    requester: str
    tickets: int
    unfinished: int
    mails: int
    follow_ups: int
    mentions: int
    unread_files: int

    @property
    def is_empty(self) -> bool:
        return not (self.tickets or self.follow_ups or self.mentions)


def preview_erasure(requester: str) -> Preview:
    person = Person.named(requester)
    return Preview(
        requester=person.address,
        tickets=person.tickets().count(),
        unfinished=person.tickets().filter(status__in=UNFINISHED).count(),
        mails=Mail.objects.filter(ticket__in=person.tickets()).count(),
        follow_ups=len(person.follow_ups_elsewhere()),
        mentions=person.saved_views().count()
        + person.examples().count()
        + len(_imports_naming(person)),
        unread_files=Import.objects.filter(chunks__isnull=False).distinct().count(),
    )


def erase_requester(*, requester: str, by: str) -> Erasure:
    """In short transactions. If it is cut off, the same call finishes it."""
    person = Person.named(requester)
    erasure = Erasure.objects.create(by=by)
    _remove_mentions(person, erasure)
    while _remove_batch(person, erasure) == BATCH:
        time.sleep(PAUSE_SECONDS)
    # Last, because until now a merged ticket of theirs could pass one on to its survivor.
    _remove_follow_ups(person, erasure)
    erasure.refresh_from_db()
    logger.warning(
        "Erasure %d erased one requester. Tickets: %d. Follow-ups elsewhere: %d.",
        *(erasure.pk, erasure.tickets, erasure.follow_ups),
    )
    return erasure


def _remove_mentions(person: Person, erasure: Erasure) -> None:
    views, examples, imports = person.saved_views(), person.examples(), _imports_naming(person)
    with transaction.atomic():
        views.delete()
        remove_examples(examples, erasure)
        forget_rows(Import.objects.filter(pk__in=imports))
        record(erasure)


def _imports_naming(person: Person) -> set[int]:
    """A row that was left out has no ticket to find it by."""
    surveys = Import.objects.filter(chunks=None).values_list("pk", "stored_survey")
    causes = Problem.objects.filter(cause__contains="@").values_list("file", "cause")
    return {pk for rows in (surveys, causes) for pk, text in rows if person.is_named_in(text)}


def _remove_follow_ups(person: Person, erasure: Erasure) -> None:
    by_ticket = defaultdict(list)
    for pk, ticket_id in person.follow_ups_elsewhere():
        by_ticket[ticket_id].append(pk)
    for ticket_id, ids in by_ticket.items():
        with transaction.atomic():
            remove_follow_ups(ids, ticket_id, erasure)
            _stop_replies(person, ticket_id)


def _stop_replies(person: Person, ticket_id: int) -> None:
    """On a ticket that a machine's mail began, replies go to the first person who wrote."""
    deliveries = Delivery.objects.filter(reply__ticket=ticket_id)
    ids = [each.pk for each in deliveries if requester_key(each.recipient) == person.key]
    theirs = Delivery.objects.filter(pk__in=ids)
    theirs.update(recipient="", ready_at=None, lease=None, last_error="")
    theirs.filter(sent_at=None).update(last_error="The recipient has been erased.")


@transaction.atomic
def _remove_batch(person: Person, erasure: Erasure) -> int:
    some = list(person.tickets().values_list("pk", flat=True)[:BATCH])
    ids = lock_batch(Ticket.objects.filter(pk__in=some))
    others = Ticket.objects.filter(merged_into__in=ids).exclude(requester_key=person.key)
    return_follow_ups(others)
    reopen_duplicates(others.filter(merged_into__status__in=UNFINISHED))
    remove_tickets(ids, erasure)
    return len(some)
