"""What a ticket's page offers to insert into the reply."""

from dataclasses import dataclass

from django.urls import reverse

from triage.accounts.models import Actor
from triage.assist.knowledge.finding import best_passages, best_saved_replies
from triage.assist.knowledge.models import Passage
from triage.assist.knowledge.queries import query_for
from triage.assist.knowledge.solved import SolvedAnswer, best_answers
from triage.tickets.models import Ticket

ARTICLES, SAVED_REPLIES, ANSWERS = 3, 1, 2


@dataclass(frozen=True)
class Suggestion:
    source: str
    title: str
    text: str
    page: str = ""


def suggestions_for(ticket: Ticket, *, actor: Actor) -> list[Suggestion]:
    query = query_for(ticket)
    saved = best_saved_replies(query, limit=SAVED_REPLIES)
    return [
        *map(_of_passage, best_passages(query, limit=ARTICLES)),
        *(Suggestion("Saved reply", reply.title, reply.body) for reply in saved),
        *map(_of_answer, best_answers(query, actor=actor, limit=ANSWERS)),
    ]


def _of_passage(passage: Passage) -> Suggestion:
    text = f"{passage.text}\n\n{passage.article.url}".strip()
    return Suggestion("Article", passage.title, text, passage.article.get_absolute_url())


def _of_answer(answer: SolvedAnswer) -> Suggestion:
    page = reverse("ticket", args=[answer.ticket_id])
    return Suggestion(f"Answer to #{answer.ticket_id}", answer.title, answer.text, page)
