"""Finds tickets by their words, in the database's own full-text index."""

import random
import re
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import F, OuterRef, QuerySet, Subquery

from judgments.tickets import shorten
from triage.inserting import insert_rows
from triage.tickets.models import SearchEntry, Ticket, TicketQuerySet
from triage.tickets.models.search_entry import ShowsAll
from triage.tickets.terms import is_unspaced, signs_in, terms_in

# At 24 characters of four bytes each, this many still fit PostgreSQL's megabyte.
MAX_TERMS = 10_000
FEW = 2000
SAMPLE = 200
# The index's cost grows with a word's share of the tickets times their number. That of reading
# until a list is counted falls with the share. They meet where share * share * number is this.
BREAK_EVEN = 10_000

_TICKET_NUMBER = re.compile(r"#([0-9]{1,18})")
# As in c++, C# and 100%. Other punctuation around a word is no part of it.
_ENDING = re.compile(r"(?<=\w)[+#%](?!\w)")


def indexed_terms(ticket: Ticket) -> str:
    """Takes a while for a long body, so call it before the transaction."""
    head = f"{ticket.subject}\n{ticket.requester}\n{ticket.external_id or ''}"
    text = f"{head}\n{ticket.body}"
    terms = terms_in(text) + signs_in(text)
    if len(terms) > MAX_TERMS:
        # A log's ids and times give way to the request, wherever it stands, and then to words.
        terms = terms_in(f"{head}\n{shorten(ticket.body)}") + sorted(terms, key=_has_digit)
    return " ".join(list(dict.fromkeys(terms))[:MAX_TERMS])


def _has_digit(term: str) -> bool:
    return term[0] != "_" and any(map(str.isdigit, term))


def index_tickets(tickets: Sequence[Ticket], terms: Iterable[str] | None = None) -> None:
    """For tickets just stored, in the same transaction. `terms` has their `indexed_terms`."""
    entries = zip(tickets, terms or map(indexed_terms, tickets), strict=True)
    insert_rows(SearchEntry, [{"ticket_id": ticket.pk, "terms": each} for ticket, each in entries])


def search(tickets: TicketQuerySet, text: str) -> TicketQuerySet:
    """Those with every word of the text, or a word that starts so. Nothing in it is an operator."""
    if number := _TICKET_NUMBER.fullmatch(text.strip()):
        mentions = _ids_with([number[1], *signs_in("#")])[:FEW]
        return tickets.filter(pk__in=[int(number[1]), *mentions])
    words = [_start_of(term) for term in terms_in(text)]
    signs = signs_in("".join(_ENDING.findall(text)) if words else text)
    if not (words or signs):
        return tickets
    if common := _common_among(words + signs):
        entry = SearchEntry.objects.filter(pk=OuterRef("pk"))
        tickets = tickets.filter(Subquery(entry.values_list(_shows(common))))
    if not (rare := [term for term in words + signs if term not in common]):
        return tickets
    ids = _ids_with(rare)
    # PostgreSQL takes any start of a word for common, and would read every ticket for a rare one.
    if connection.vendor == "postgresql" and len(few := list(ids[:FEW])) < FEW:
        return tickets.filter(pk__in=few)
    return tickets.filter(pk__in=ids)


def _common_among(terms: list[str]) -> list[str]:
    """Those that are quicker to look for in ticket after ticket than to look up in the index.

    The index lists every match, however few are wanted. Either way finds the same tickets.
    """
    last = SearchEntry.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    if last < BREAK_EVEN:
        return []
    sample = SearchEntry.objects.filter(pk__in=random.Random(0).choices(range(last + 1), k=SAMPLE))
    rows = list(sample.values_list(*(_shows([term]) for term in terms)))

    def is_common(hits: Iterable[bool]) -> bool:
        return (sum(hits) / SAMPLE) ** 2 * last >= BREAK_EVEN

    common = [term for at, term in enumerate(terms) if is_common(row[at] for row in rows)]
    # Common words that seldom meet would be looked for in every ticket.
    return [] if common == terms and not is_common(map(all, rows)) else common


def _shows(terms: list[str]) -> ShowsAll:
    return ShowsAll(F("terms"), terms)


def newest_with(term: str, *, limit: int) -> list[int]:
    """The ids of tickets with this whole term, whoever may see them."""
    return list(_ids_with([term]).order_by("-pk")[:limit])


def _start_of(term: str) -> str:
    """One letter starts too many words to mean anything, unless it is a word by itself."""
    return f"{term}*" if len(term) > 1 or is_unspaced(term) else term


def _ids_with(terms: list[str]) -> QuerySet[SearchEntry, int]:
    return SearchEntry.objects.filter(terms__has_all=terms).values_list("pk", flat=True)
