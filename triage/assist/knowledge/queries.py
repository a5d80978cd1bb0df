"""A ticket or a question, ready to be compared."""

from dataclasses import dataclass

from django.conf import settings

from judgments.tickets import ticket_state
from triage.assist.knowledge.ranking import Text, stems_of
from triage.backends import awaits_models, get_local_backend
from triage.similarity.sketches import CHARACTERS_READ
from triage.similarity.sketching import sketch_meaning
from triage.text import storable
from triage.tickets.models import Embedding, Message, Ticket


@dataclass(frozen=True)
class Query:
    wording: str
    sketch: bytes | None
    ticket_id: int | None = None

    @property
    def text(self) -> Text:
        return Text(stems_of(self.wording), self.sketch)


def current_encoder() -> str | None:
    """None with a hosted backend and while the models download. Words then do all the work."""
    if settings.BACKEND != "local" or awaits_models():
        return None
    return get_local_backend().encoder


def sketch_of(wording: str) -> bytes | None:
    """Runs the models, so never call it in a transaction."""
    return sketch_meaning(get_local_backend().embed(wording))


def query_for(about: Ticket | str) -> Query:
    """A ticket brings its stored embedding, so a web process loads no model."""
    if isinstance(about, str):
        wording = storable(about[:CHARACTERS_READ]).strip()
        return Query(wording, sketch_of(wording) if wording and current_encoder() else None)
    first = ticket_state(about.subject, about.body[:CHARACTERS_READ])
    follow_ups = about.messages.filter(kind=Message.Kind.FOLLOW_UP, is_automatic=False)
    latest = follow_ups.values_list("body", flat=True).last() or ""
    wording = f"{first}\n\n{ticket_state('', latest[:CHARACTERS_READ])}"
    return Query(wording, stored_sketches([about.pk]).get(about.pk), about.pk)


def stored_sketches(ticket_ids: list[int]) -> dict[int, bytes | None]:
    if not (encoder := current_encoder()):
        return {}
    stored = Embedding.objects.filter(pk__in=ticket_ids, encoder=encoder)
    return {pk: sketch_meaning(bytes(vector)) for pk, vector in stored.values_list("pk", "vector")}
