"""Stores an article together with its passages."""

from django.db import transaction

from triage.assist.knowledge.markdown import passages_in
from triage.assist.knowledge.models import Article, Passage
from triage.assist.knowledge.ranking import stems_of
from triage.errors import Refused
from triage.locks import take_turns

# Every search reads them all.
MAX_PASSAGES = 10_000


@transaction.atomic
def save_article(*, article: Article) -> Article:
    """Its words find it at once. A passage that has not changed keeps its sketch."""
    take_turns("articles")
    passages = passages_of(article)
    article.save()
    before = {old.wording: old for old in article.passages.all()}
    for passage in passages:
        passage.article = article
        if old := before.get(passage.wording):
            passage.encoder, passage.sketch = old.encoder, old.sketch
    article.passages.all().delete()
    Passage.objects.bulk_create(passages)
    return article


def passages_of(article: Article) -> list[Passage]:
    """Not yet saved. Refuses an article that has none, or for which there is no room."""
    passages = split(article.title, article.body)
    if not passages:
        raise Refused("The article has no text apart from headings.", field="body")
    if len(passages) + Passage.objects.exclude(article=article.pk).count() > MAX_PASSAGES:
        raise Refused(
            f"All articles together can have {MAX_PASSAGES:,} passages. Delete some first.",
            field="body",
        )
    return passages


def split(title: str, body: str) -> list[Passage]:
    passages = [
        Passage(title=title if heading in ("", title) else f"{title}: {heading}", text=text)
        for heading, text in passages_in(body)
    ]
    for passage in passages:
        passage.stems = stems_of(passage.wording)
    return passages
