"""The articles and saved replies that fit a ticket or a question."""

from functools import lru_cache

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat, Left

from triage.assist.knowledge.markdown import PASSAGE_LENGTH
from triage.assist.knowledge.models import Passage
from triage.assist.knowledge.queries import Query, current_encoder, query_for
from triage.assist.knowledge.ranking import FOR_ARTICLES, Text, rank, stems_of
from triage.replies.models import SavedReply
from triage.tickets.models import Ticket

MAX_SAVED_REPLIES = 500
# A saved reply is found by its title and its opening.
REPLY_WORDING = Concat(
    "title", Value("\n\n"), Left("body", PASSAGE_LENGTH), output_field=TextField()
)

_stems_of_reply = lru_cache(MAX_SAVED_REPLIES)(stems_of)


def search_articles(query: str, *, limit: int) -> list[Passage]:
    """Embeds the query, so never call it in a transaction."""
    return best_passages(query_for(query), limit=limit)


def passages_for(ticket: Ticket, *, limit: int) -> list[Passage]:
    return best_passages(query_for(ticket), limit=limit)


def best_passages(query: Query, *, limit: int) -> list[Passage]:
    """The best of each article that fits, best first."""
    encoder, passages = current_encoder(), Passage.objects.order_by("pk")
    rows = list(passages.values_list("pk", "article", "stems", "encoder", "sketch"))
    texts = [_text(stems, sketch, by == encoder) for _, _, stems, by, sketch in rows]
    best: dict[int, int] = {}
    for at in rank(query.text, texts, FOR_ARTICLES):
        best.setdefault(rows[at][1], rows[at][0])
    ids = list(best.values())[:limit]
    found = passages.select_related("article").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def best_saved_replies(query: Query, *, limit: int) -> list[SavedReply]:
    current = set(sketched_replies(current_encoder() or "").values_list("pk", flat=True))
    replies = SavedReply.objects.order_by("-pk")[:MAX_SAVED_REPLIES]
    rows = list(replies.values_list("pk", REPLY_WORDING, "sketch__sketch"))
    texts = [_text(_stems_of_reply(wording), sketch, pk in current) for pk, wording, sketch in rows]
    ids = [rows[at][0] for at in rank(query.text, texts, FOR_ARTICLES)[:limit]]
    found = SavedReply.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def sketched_replies(encoder: str) -> QuerySet[SavedReply]:
    """Those whose sketch is of today's wording, and by this encoder."""
    return SavedReply.objects.filter(sketch__encoder=encoder, sketch__wording=REPLY_WORDING)


def _text(stems: str, sketch: bytes | memoryview | None, is_current: bool) -> Text:
    return Text(stems, bytes(sketch) if sketch and is_current else None)
