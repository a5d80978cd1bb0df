import json

import pytest

from tests.support.desk import arrive
from tests.support.installation import ROOT
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.finding import passages_for, search_articles
from triage.assist.knowledge.models import Article, Passage
from triage.assist.knowledge.solved import solved_answers
from triage.assist.knowledge.suggesting import ARTICLES
from triage.assist.knowledge.tasks import embed_knowledge
from triage.backends import get_local_backend
from triage.learning.embeddings import keep_embedding
from triage.similarity.sketches import sketch_new_tickets
from triage.tickets.choices import Status
from triage.tickets.models import Message, Ticket

pytestmark = pytest.mark.models

EATEN = "my card was eaten by the machine"


@pytest.fixture(autouse=True)
def _real_models(db, settings):
    settings.BACKEND = "local"
    get_local_backend().prepare(lambda share: None)


def embedded(body):
    ticket = arrive(body)
    keep_embedding(ticket.pk, get_local_backend().embed(body))
    return ticket


def test_articles_are_found_by_meaning_and_by_code():
    for each in json.loads((ROOT / "benchmarks/data/articles.json").read_bytes())["articles"]:
        save_article(article=Article(**each))
    while Passage.objects.filter(encoder="").exists():
        embed_knowledge()
    suggested = [each.title for each in passages_for(embedded(EATEN), limit=ARTICLES)]
    assert "ATM retained card" in suggested
    assert [each.title for each in search_articles("ERR-4012", limit=3)] == ["Error ERR-4012"]
    assert search_articles("What's the weather in Paris tomorrow?", limit=1) == []


def test_an_answer_is_found_by_meaning(admin):
    for body in ("The ATM swallowed my card", "How do I get an invoice?"):
        embedded(body).messages.create(kind=Message.Kind.REPLY, body=f"About: {body}")
    Ticket.objects.update(status=Status.RESOLVED)
    sketch_new_tickets()
    answers = solved_answers(embedded(EATEN), actor=admin, limit=2)
    assert [each.text for each in answers] == ["About: The ATM swallowed my card"]
