"""Stored embeddings. Those that are missing, or by another encoder, are made and kept."""

from collections.abc import Callable, Iterator, Sequence

from django.db import transaction

from judgments.tickets import ticket_state
from triage.backends import get_local_backend
from triage.learning.lessons import Source
from triage.learning.models import Example
from triage.tickets.models import Embedding, Ticket

BATCH = 100

Progress = Callable[[float], None]


def keep_embedding(ticket_id: int, vector: bytes) -> None:
    """The caller holds the ticket's lock."""
    Embedding.objects.bulk_create(
        [Embedding(ticket_id=ticket_id, encoder=get_local_backend().encoder, vector=vector)],
        update_conflicts=True,
        unique_fields=["ticket"],
        update_fields=["encoder", "vector"],
    )


def embeddings_of(
    sources: Sequence[Source], on_progress: Progress = lambda share: None
) -> dict[Source, bytes]:
    """Leaves out a source that has just been deleted."""
    found: dict[Source, bytes] = {}
    for start in range(0, len(sources), BATCH):
        on_progress(start / len(sources))
        batch = sources[start : start + BATCH]
        found.update(_of_examples([pk for kind, pk in batch if kind == "example"]))
        found.update(_of_tickets([pk for kind, pk in batch if kind == "ticket"]))
    return found


def text_of(source: Source) -> str:
    """As a backend is asked about it. Empty if it has just been deleted."""
    if source.kind == "example":
        example = Example.objects.filter(pk=source.pk).first()
        return ticket_state("", example.text) if example else ""
    ticket = Ticket.objects.only("subject", "body").filter(pk=source.pk).first()
    return ticket_state(ticket.subject, ticket.body) if ticket else ""


def _of_examples(ids: list[int]) -> Iterator[tuple[Source, bytes]]:
    backend, examples = get_local_backend(), Example.objects.filter(pk__in=ids)
    missing = list(examples.exclude(encoder=backend.encoder).values_list("pk", "text"))
    made = {pk: backend.embed(ticket_state("", text)) for pk, text in missing}
    if made:
        with transaction.atomic():
            for pk, vector in made.items():
                Example.objects.filter(pk=pk).update(encoder=backend.encoder, vector=vector)
    for pk, stored in examples.values_list("pk", "vector"):
        yield Source("example", pk), bytes(stored or b"")


def _of_tickets(ids: list[int]) -> Iterator[tuple[Source, bytes]]:
    backend, tickets = get_local_backend(), Ticket.objects.filter(pk__in=ids)
    stored = Embedding.objects.filter(ticket__in=ids, encoder=backend.encoder)
    missing = list(tickets.exclude(embedding__in=stored).values_list("pk", "subject", "body"))
    made = {pk: backend.embed(ticket_state(subject, body)) for pk, subject, body in missing}
    for pk, vector in made.items():
        with transaction.atomic():
            if Ticket.objects.select_for_update().filter(pk=pk).values_list("pk").first():
                keep_embedding(pk, vector)
    for pk, kept in stored.values_list("pk", "vector"):
        yield Source("ticket", pk), bytes(kept)
