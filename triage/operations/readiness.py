"""Whether this installation is able to take and judge tickets."""

from functools import cache

from django.db import Error
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from triage.backends import awaits_models
from triage.criteria.models import CriteriaVersion
from triage.learning.schedule import awaits_first_fit
from triage.operations.figures import LONGEST_SILENCE, Figures


def why_not_ready(figures: Figures) -> str | None:
    try:
        return _database_fault() or _judging_fault(figures)
    except Error:
        return "the database is not ready"


def _database_fault() -> str | None:
    if not _migrations() <= set(MigrationRecorder.Migration.objects.values_list("app", "name")):
        return "the database is not migrated"
    return None if CriteriaVersion.objects.exists() else "the database is not ready"


@cache
def _migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())


def _judging_fault(figures: Figures) -> str | None:
    if awaits_models():
        return "the models are not downloaded yet"
    if awaits_first_fit():
        return "the examples are not learned yet"
    # On a first start, no worker is missed until a ticket has waited for one.
    is_expected = figures.worker_seen_at or figures.oldest_wait > LONGEST_SILENCE
    if figures.is_worker_silent and is_expected:
        return "no worker has been seen for a minute"
    return "tickets are waiting and none is being judged" if figures.is_stalled else None
