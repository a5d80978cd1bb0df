"""What agents answered to solved tickets that are like this one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.db.models.functions import Left, Length

from judgments.tickets import ticket_state
from triage.accounts.models import Actor
from triage.assist.knowledge.queries import Query, current_encoder, query_for, stored_sketches
from triage.assist.knowledge.ranking import FOR_TICKETS, SHORTLIST, Text, nearest, rank, stems_of
from triage.assist.privacy.blanking import without_details
from triage.assist.privacy.quotes import own_words, unsigned
from triage.similarity.models import Sketch
from triage.similarity.sketches import CHARACTERS_READ, comparable, window_start
from triage.similarity.sketching import WORDS, sketch_words
from triage.tickets.choices import Status
from triage.tickets.models import Message, Ticket, TicketQuerySet
from triage.tickets.search import newest_with
from triage.tickets.terms import terms_in

TELLING_TERMS, TICKETS_A_TERM, MOST_TRIED = 8, 500, 900
CHARACTERS_COMPARED = 2000
# Agents often give one answer many times, so some more tickets are read than are shown.
SPARE = 3
MOST_MERGED = 500

_OPENING = Left("body", CHARACTERS_READ)


@dataclass(frozen=True)
class SolvedAnswer:
    """`title` is in the other customer's words. `text` has their details blanked."""

    ticket_id: int
    title: str
    text: str


def solved_answers(about: Ticket | str, *, actor: Actor, limit: int) -> list[SolvedAnswer]:
    return best_answers(query_for(about), actor=actor, limit=limit)


def best_answers(query: Query, *, actor: Actor, limit: int) -> list[SolvedAnswer]:
    """Best first, and only from tickets that the actor may see."""
    replies = Message.objects.filter(ticket=OuterRef("pk"), kind=Message.Kind.REPLY)
    visible = comparable(Ticket.objects.visible_to(actor)).exclude(pk=query.ticket_id or 0)
    # Asked of each candidate in turn, so that the database never starts from all solved tickets.
    solved = visible.filter(Exists(replies), pk=OuterRef("pk"), status=Status.RESOLVED)
    shortlist = {*_recent_and_alike(query, solved), *_sharing_words(query, solved)}
    distinct: dict[str, SolvedAnswer] = {}
    for answer in _answers(_ranked(query, shortlist)[: limit + SPARE], query):
        distinct.setdefault(answer.text, answer)
    return list(distinct.values())[:limit]


def _recent_and_alike(query: Query, solved: TicketQuerySet) -> list[int]:
    encoder = current_encoder() if query.sketch else WORDS
    sketches = Sketch.objects.filter(Exists(solved.filter(pk__gt=window_start())), encoder=encoder)
    rows = sketches.order_by("-pk").values_list("pk", "vector")
    vectors = {pk: bytes(vector) for pk, vector in rows}
    own, ids = query.sketch or sketch_words(query.wording), list(vectors)
    return [ids[at] for at in nearest(own, list(vectors.values()), limit=SHORTLIST)]


def _sharing_words(query: Query, solved: TicketQuerySet) -> list[int]:
    """Of any age. A rare word reaches furthest back, and has the most say."""
    votes: dict[int, float] = defaultdict(float)
    for term in sorted(terms_in(query.wording), key=_promise, reverse=True)[:TELLING_TERMS]:
        ids = newest_with(term, limit=TICKETS_A_TERM)
        for pk in ids:
            votes[pk] += 1 / len(ids)
    best = sorted(votes, key=lambda pk: (votes[pk], pk), reverse=True)[:MOST_TRIED]
    kept = set(Ticket.objects.filter(Exists(solved), pk__in=best).values_list("pk", flat=True))
    return [pk for pk in best if pk in kept][:SHORTLIST]


def _promise(term: str) -> int:
    """Long words and codes tend to be the rare ones."""
    return len(term) if term.isalpha() else 2 * min(len(term), 5)


def _ranked(query: Query, shortlist: set[int]) -> list[int]:
    tickets = Ticket.objects.filter(pk__in=shortlist).order_by("-pk")
    rows = list(tickets.values_list("pk", "subject", Left("body", CHARACTERS_COMPARED)))
    sketches = stored_sketches(list(shortlist))
    texts = [Text(stems_of(ticket_state(*wording)), sketches.get(pk)) for pk, *wording in rows]
    return [rows[at][0] for at in rank(query.text, texts, FOR_TICKETS)]


def _answers(ids: list[int], query: Query) -> Iterator[SolvedAnswer]:
    """A ticket's longest reply is taken for its answer, as the last is often only a goodbye."""
    messages = Message.objects.filter(ticket__in=ids).order_by(Length("body"))
    replies = {each.ticket_id: each for each in messages.filter(kind=Message.Kind.REPLY)}
    written = defaultdict(list)
    follow_ups = messages.filter(kind=Message.Kind.FOLLOW_UP)
    for pk, author, body in follow_ups.values_list("ticket", "author", _OPENING):
        written[pk].append((author, body))
    merged = Ticket.objects.filter(merged_into__in=ids).values_list("merged_into", "requester")
    for pk, requester in merged[:MOST_MERGED]:
        written[pk].append((requester, ""))
    tickets = Ticket.objects.filter(pk__in=list(replies))
    rows = tickets.values_list("pk", "requester", "subject", _OPENING)
    for pk, requester, subject, body in sorted(rows, key=lambda row: ids.index(row[0])):
        people, texts = zip((requester, f"{subject}\n{body}"), *written[pk], strict=True)
        if answer := unsigned(own_words(replies[pk].body)):
            text = without_details(answer, people=people, wrote=texts, known=query.wording)
            yield SolvedAnswer(pk, subject or body[:100], text)
