"""Sees an erasure through, after its rows have gone: the model, and SQLite's own files.

SQLite overwrites what it deletes (`secure_delete`). But the search index keeps a deleted term
until its segments are merged, and the write-ahead log keeps old pages until it is emptied.
"""

from django.db import connection

from triage.learning.models import TrainingRequest
from triage.operations.models import Erasure
from triage.sql import run
from triage.tickets.models import SearchEntry

Stage = Erasure.Stage

PAGES_A_STEP = 200
# Writers wait while the log is being emptied, so it gives up soon if a backup is reading.
PATIENCE_MILLISECONDS = 100


def scrub_step() -> bool:
    """Does a short piece of what is owed, and says whether to go on at once."""
    stages = [Stage.DELETED, Stage.MERGING, Stage.RELEARNING]
    owed = list(Erasure.objects.filter(stage__in=stages))
    if deleted := [each for each in owed if each.stage == Stage.DELETED]:
        _merge(-PAGES_A_STEP)
        return _move(deleted, Stage.MERGING)
    if merging := [each for each in owed if each.stage == Stage.MERGING]:
        return _merge(PAGES_A_STEP) or (_empty_log() and _move(merging, Stage.RELEARNING))
    relearnt = [each for each in owed if not _awaits_training(each)]
    return bool(relearnt) and _empty_log() and _move(relearnt, Stage.DONE)


def _awaits_training(erasure: Erasure) -> bool:
    return TrainingRequest.objects.filter(pk=erasure.awaited_request).exists()


def _move(erasures: list[Erasure], stage: Stage) -> bool:
    """One that has deleted more meanwhile stays where that put it."""
    for each in erasures:
        Erasure.objects.filter(
            pk=each.pk, stage=each.stage, tickets=each.tickets, follow_ups=each.follow_ups
        ).update(stage=stage)
    return True


def _merge(pages: int) -> bool:
    """A negative number begins to merge the whole index. Says whether there was work to do."""
    if connection.vendor != "sqlite":
        return False
    table = SearchEntry._meta.db_table
    [(before,)] = run("SELECT total_changes()")
    run(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', %s)", pages)
    [(after,)] = run("SELECT total_changes()")
    return bool(after - before > 1)


def _empty_log() -> bool:
    if connection.vendor != "sqlite":
        return True
    [(usual,)] = run("PRAGMA busy_timeout")
    run(f"PRAGMA busy_timeout={PATIENCE_MILLISECONDS}")
    try:
        [(is_busy, _, _)] = run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        run(f"PRAGMA busy_timeout={usual}")
    return not is_busy
