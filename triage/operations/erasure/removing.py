"""Removes a batch of tickets or follow-ups, with the traces that no foreign key would take."""

import re
from collections.abc import Collection, Iterable
from itertools import chain

from django.db.models import F, Q, QuerySet

from triage.assist.drafts.models import Draft
from triage.files.models import Import, Problem
from triage.learning.examples import copies_of
from triage.learning.models import Example, TrainingRequest
from triage.locks import take_turns
from triage.mail.models import ErasedMail, Mail
from triage.operations.models import Erasure
from triage.replay.models import Replay
from triage.reports.models import Contribution
from triage.reports.totalling import LOCK as TOTALS
from triage.routing.deleting import delete_tickets, lock_tickets
from triage.routing.models import Job
from triage.routing.placing import lock
from triage.tickets.message_search import add_terms, terms_of_message
from triage.tickets.models import Label, Message, SearchEntry, Ticket, TicketQuerySet
from triage.tickets.search import indexed_terms

# A batch holds its tickets' locks, and on SQLite the one write lock.
BATCH = 100


def lock_batch(tickets: TicketQuerySet) -> list[int]:
    """Also keeps the reports from counting them meanwhile, and other erasures from deadlocking."""
    take_turns(TOTALS)
    return lock_tickets(tickets)


def remove_tickets(ids: Collection[int], erasure: Erasure) -> None:
    """Takes what `lock_batch` gave, in its transaction."""
    tickets = Ticket.objects.filter(pk__in=ids)
    _remove_copies(ids, Message.objects.filter(ticket__in=ids), erasure, tickets=tickets)
    _remember(Mail.objects.filter(ticket__in=ids))
    forget_rows(Import.objects.filter(origin__in=_origins(tickets)))
    Replay.objects.filter(trials__ticket__in=ids).exclude(error="").update(error="Erased.")
    # With nothing to take out again, the reports' totals stay as they are.
    Contribution.objects.filter(ticket__in=ids).delete()
    if Label.objects.filter(ticket__in=ids).exists():
        _relearn(erasure)
    record(erasure, tickets=delete_tickets(tickets))


def remove_follow_ups(ids: Collection[int], ticket_id: int, erasure: Erasure) -> None:
    """From a ticket that stays. The caller has a transaction."""
    if not (ticket := lock(ticket_id)):
        return
    follow_ups = ticket.messages.filter(pk__in=ids)
    _remove_copies([ticket_id], follow_ups, erasure, tickets=Ticket.objects.none())
    _remember(Mail.objects.filter(follow_up__in=follow_ups))
    Job.objects.filter(ticket=ticket).update(error_detail="")
    _, deleted = follow_ups.delete()
    _index_again(ticket)
    record(erasure, follow_ups=deleted.get(Message._meta.label, 0))


def return_follow_ups(duplicates: TicketQuerySet) -> None:
    """What their requesters wrote since the merge is on the survivor, and must not go with it."""
    for ticket in duplicates.select_for_update().exclude(requester_key="").order_by("pk"):
        there = Message.objects.filter(
            ticket=ticket.merged_into_id, author_key=ticket.requester_key
        )
        copies = ticket.messages.exclude(external_id=None).values("external_id")
        if ids := list(there.exclude(external_id__in=copies).values_list("pk", flat=True)):
            Message.objects.filter(pk__in=ids).update(ticket=ticket, awaits_judgment=False)
            Mail.objects.filter(follow_up__in=ids).update(ticket=ticket)
            _index_again(ticket)


def remove_examples(examples: QuerySet[Example], erasure: Erasure) -> None:
    if examples.delete()[0]:
        _relearn(erasure)


def forget_rows(imports: QuerySet[Import]) -> None:
    """An import keeps a few cells and its rejected rows, and cannot say whose they are."""
    for file in imports.exclude(state__in=[Import.State.CHECKING, Import.State.READY]):
        if file.survey.samples:
            survey = file.survey.model_copy(update={"samples": {}})
            Import.objects.filter(pk=file.pk).update(stored_survey=survey.model_dump_json())
        Problem.objects.filter(file=file).delete()


def record(erasure: Erasure, *, tickets: int = 0, follow_ups: int = 0) -> None:
    Erasure.objects.filter(pk=erasure.pk).update(
        tickets=F("tickets") + tickets,
        follow_ups=F("follow_ups") + follow_ups,
        stage=Erasure.Stage.DELETED,
    )


def _remove_copies(
    ticket_ids: Collection[int],
    messages: QuerySet[Message],
    erasure: Erasure,
    *,
    tickets: TicketQuerySet,
) -> None:
    """A draft may quote any ticket that its model read. An example may be a text pasted whole."""
    informed = Draft.drew_on.through.objects.filter(ticket__in=ticket_ids).values("draft")
    Draft.objects.filter(Q(ticket__in=ticket_ids) | Q(pk__in=informed)).delete()
    if Example.objects.filter(is_starter=False).exists():
        remove_examples(copies_of(_texts(tickets, messages)), erasure)


def _texts(tickets: TicketQuerySet, messages: QuerySet[Message]) -> Iterable[str]:
    firsts = tickets.values_list("subject", "body").iterator()
    return chain(
        (text for subject, body in firsts for text in (body, f"{subject}\n{body}")),
        messages.values_list("body", flat=True).iterator(),
    )


def _origins(tickets: TicketQuerySet) -> set[str]:
    sources = tickets.filter(source__startswith="import:").values_list("source", flat=True)
    # A row whose id was taken has its line after the origin.
    return {re.sub(r"^import:| #\d+$", "", source) for source in sources}


def _remember(mails: QuerySet[Mail]) -> None:
    erased = [ErasedMail(digest=digest) for digest in mails.values_list("digest", flat=True)]
    ErasedMail.objects.bulk_create(erased, ignore_conflicts=True)


def _relearn(erasure: Erasure) -> None:
    """Training replaces any model that a deleted text has taught."""
    request = TrainingRequest.objects.create()
    Erasure.objects.filter(pk=erasure.pk).update(awaited_request=request.pk)


def _index_again(ticket: Ticket) -> None:
    SearchEntry.objects.filter(pk=ticket.pk).update(terms=indexed_terms(ticket))
    for body in ticket.messages.values_list("body", flat=True):
        add_terms(ticket, terms_of_message(body))
