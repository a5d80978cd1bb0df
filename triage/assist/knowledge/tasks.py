"""Embeds the passages and saved replies that are new or changed, or by another encoder."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q

from triage.assist.knowledge.finding import REPLY_WORDING, sketched_replies
from triage.assist.knowledge.models import Passage, ReplySketch
from triage.assist.knowledge.queries import current_encoder, sketch_of
from triage.batches import repeat
from triage.celery import app
from triage.replies.models import SavedReply

# A large import is embedded over many turns, so that live tickets are not held up.
TURN_SECONDS = 0.5
BATCH = 50


@app.task(name="triage.embed_knowledge")
def embed_knowledge() -> None:
    if encoder := current_encoder():
        steps = _embed_each(encoder)
        repeat(lambda: next(steps, None), seconds=TURN_SECONDS, pause=0)


def _embed_each(encoder: str) -> Iterator[int]:
    stale = SavedReply.objects.exclude(pk__in=sketched_replies(encoder))
    for pk, wording in stale.values_list("pk", REPLY_WORDING)[:BATCH]:
        _keep(ReplySketch(reply_id=pk, wording=wording, encoder=encoder, sketch=sketch_of(wording)))
        yield pk
    # Two ranges can use the index, which "not equal" cannot.
    for passage in Passage.objects.filter(Q(encoder__lt=encoder) | Q(encoder__gt=encoder))[:BATCH]:
        # An edit replaces the row, so this never stores the sketch of an older text.
        sketch = sketch_of(passage.wording)
        Passage.objects.filter(pk=passage.pk).update(encoder=encoder, sketch=sketch)
        yield passage.pk


@transaction.atomic
def _keep(sketch: ReplySketch) -> None:
    if SavedReply.objects.select_for_update().filter(pk=sketch.pk).first():
        sketch.save()
