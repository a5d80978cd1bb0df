"""Every way in ends here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction

from triage.errors import Conflict, Refused
from triage.inserting import insert_objects
from triage.intake.priors import Prior, restore, store_priors
from triage.intake.submission import FlawedSubmission, Submission, read_submission
from triage.learning.drawing import draw_spot_checks
from triage.locks import take_turns
from triage.routing.placing import place
from triage.routing.queue.jobs import enqueue
from triage.tickets.clock import keep_time
from triage.tickets.models import Ticket
from triage.tickets.requesters import requester_key
from triage.tickets.search import index_tickets, indexed_terms

FORM_SOURCE = "form"
RACES_TO_OUTLAST = 5

Key = tuple[str, str | None]


@dataclass(frozen=True)
class Accepted:
    ticket: Ticket
    is_new: bool


def accept_ticket(*, submission: Submission, source: str) -> Accepted:
    (outcome,) = accept_tickets(submissions=[submission], source=source)
    if isinstance(outcome, Conflict):
        raise outcome
    return outcome


def accept_batch(*, items: Sequence[object], source: str) -> list[Accepted | Refused]:
    """Reads and accepts each item. A bad one is refused alone."""
    read = [_read(item) for item in items]
    submissions = [item for item in read if isinstance(item, Submission)]
    outcomes = iter(accept_tickets(submissions=submissions, source=source))
    return [next(outcomes) if isinstance(item, Submission) else item for item in read]


def _read(item: object) -> Submission | Refused:
    try:
        return read_submission(item)
    except Refused as refusal:
        return refusal


def accept_tickets(
    *,
    submissions: Sequence[Submission],
    source: str,
    is_live: bool = True,
    priors: Sequence[Prior] = (),
    on_stored: Callable[[list[Accepted | Conflict]], object] = lambda outcomes: None,
) -> list[Accepted | Conflict]:
    """Commits the new tickets together, and gives an outcome for each submission, in order.

    An import has a prior for each submission. What `on_stored` writes is in the same commit.
    """

    def attempt() -> list[Accepted | Conflict]:
        # Reading long bodies takes seconds, for which SQLite's one write lock must not be held.
        tickets = [_ticket_for(each, source, is_live) for each in submissions]
        pasts = list(zip(tickets, priors, strict=True)) if priors else []
        for ticket, prior in pasts:
            restore(ticket, prior)
        terms = [indexed_terms(ticket) for ticket in tickets]
        with transaction.atomic():
            outcomes = _store(tickets, terms, source, is_live)
            store_priors([(ticket, prior) for ticket, prior in pasts if ticket.pk])
            on_stored(outcomes)
        return outcomes

    for _ in range(RACES_TO_OUTLAST):
        try:
            return attempt()
        except IntegrityError:
            continue  # Another request stored one of these ids first. The next pass finds it.
    return attempt()


def _store(
    tickets: list[Ticket], terms: list[str], source: str, is_live: bool
) -> list[Accepted | Conflict]:
    known = _already_stored(tickets, source)
    outcomes = [_outcome(ticket, known) for ticket in tickets]
    new = [o.ticket for o in outcomes if isinstance(o, Accepted) and o.is_new]
    if new:
        current = [ticket for ticket in new if not ticket.is_history]
        keep_time(current)
        insert_objects(new)
        index_tickets(new, [each for ticket, each in zip(tickets, terms, strict=True) if ticket.pk])
        _send_on(current, is_live)
    return outcomes


def _already_stored(tickets: list[Ticket], source: str) -> dict[Key, Ticket]:
    if not (ids := [ticket.external_id for ticket in tickets if ticket.external_id]):
        return {}
    if len(ids) > 1:
        take_turns(source)  # Batches that share ids in another order would deadlock.
    stored = Ticket.objects.filter(source__in={t.source for t in tickets}, external_id__in=ids)
    if not stored.exists():  # Most ids are new, and Django is slow to build the full query.
        return {}
    return {_key(t): t for t in stored.select_related("department", "assignee", "judgment")}


def _send_on(tickets: list[Ticket], is_live: bool) -> None:
    if readable := [ticket for ticket in tickets if not ticket.failure]:
        enqueue(readable, is_live=is_live)
        if is_live:
            draw_spot_checks(readable)
    for ticket in tickets:
        if ticket.failure:
            place(ticket)


def _key(ticket: Ticket) -> Key:
    return ticket.source, ticket.external_id


def _outcome(ticket: Ticket, known: dict[Key, Ticket]) -> Accepted | Conflict:
    first = known.setdefault(_key(ticket), ticket) if ticket.external_id else ticket
    if first.fingerprint != ticket.fingerprint:
        return Conflict("A ticket with this external_id has other content.", field="external_id")
    return Accepted(first, is_new=first is ticket)


def _ticket_for(submission: Submission, source: str, is_live: bool) -> Ticket:
    return Ticket(
        source=source,
        external_id=submission.external_id or None,
        fingerprint=submission.fingerprint(),
        text_digest=submission.text_digest,
        is_backlog=not is_live,
        failure=submission.problem if isinstance(submission, FlawedSubmission) else "",
        subject=submission.subject,
        body=submission.body,
        requester=submission.requester,
        requester_key=requester_key(submission.requester),
        metadata=submission.metadata,
    )
