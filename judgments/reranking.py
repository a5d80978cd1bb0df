"""Orders documents by whether they help with a query, asking one noul for each."""

from collections.abc import Iterable
from typing import NamedTuple

from judgments.backend import Backend
from judgments.questions import Noul


class Ranked(NamedTuple):
    """`position` is the document's place in the list that was given."""

    position: int
    document: str
    relevance: float


def rerank(
    backend: Backend,
    query: str,
    documents: Iterable[str],
    *,
    minimum: float = 0,
    question: Noul | None = None,
) -> list[Ranked]:
    """Best first, with ties in the order given. Each document is a call, so shortlist first."""
    # The query is in the question, so that a document gets no credit for the query's own words.
    asked = question or Noul(
        "Does this document help with the query?",
        when_true=f"This text helps someone who says: {query}",
    )
    ranked = []
    for position, document in enumerate(documents):
        answer = backend.ask(document, {"relevant": asked}).answers["relevant"]
        ranked.append(Ranked(position, document, answer.probabilities["true"]))
    kept = (each for each in ranked if each.relevance >= minimum)
    return sorted(kept, key=lambda each: -each.relevance)
