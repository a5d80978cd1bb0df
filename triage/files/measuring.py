"""Learns from a history that has been loaded, and measures routing on its held-out part."""

from django.conf import settings

from judgments.thresholds import Pool
from triage.backends import awaits_models
from triage.criteria.models import CriteriaVersion
from triage.files.leases import move_on, record, still_leased
from triage.files.models import Import
from triage.files.plans import Result
from triage.learning.embeddings import BATCH, embeddings_of
from triage.learning.lessons import Source, imported_lessons
from triage.learning.schedule import awaits_first_fit
from triage.learning.standings import measurements_for
from triage.learning.subjects import usable_checks
from triage.routing.giving_way import give_way
from triage.routing.models import Job
from triage.routing.queue.jobs import enqueue_again
from triage.routing.training.runs import train_once
from triage.tickets.models import Embedding, Ticket

# Each one more costs every later refit some time, and by now adds little.
MOST_STUDIED = 20_000
LONGEST_PAUSE = 1.0
# The rest of the progress bar is the fit, and the scoring of what was held out.
READING_SHARE = 0.65


def measure(file: Import) -> None:
    """Leaves the state as it is while it has to wait. The next run tries again."""
    is_local = settings.BACKEND == "local"
    is_ready = not (awaits_models() or awaits_first_fit()) if is_local else _are_checks_judged(file)
    if is_ready and _train(file):
        state = Import.State.STUDYING if is_local and _unread() else Import.State.DONE
        move_on(file, state, stored_result=_result())


def study(file: Import) -> None:
    """Reads the history that the first fit left out, and learns again."""
    if awaits_models():
        return
    unread = _unread() if settings.BACKEND == "local" else []
    begun = file.progress
    for start in range(0, len(unread), BATCH):
        give_way(seconds=LONGEST_PAUSE)
        embeddings_of([Source("ticket", pk) for pk in unread[start : start + BATCH]])
        record(file, progress=begun + (1 - begun) * start / len(unread))
    if train_once():
        move_on(file, Import.State.DONE, stored_result=_result())


def _train(file: Import) -> bool:
    def show(progress: float) -> None:
        still_leased(file).update(progress=progress * READING_SHARE)
        give_way(seconds=LONGEST_PAUSE)

    return train_once(on_progress=show)


def _unread() -> list[int]:
    wanted = list(imported_lessons().values_list("pk", flat=True)[:MOST_STUDIED])
    read = Embedding.objects.filter(pk__in=imported_lessons().values("pk")[:MOST_STUDIED])
    return sorted({*wanted} - {*read.values_list("pk", flat=True)})


def _are_checks_judged(file: Import) -> bool:
    """A hosted model learns nothing, so only the held-out tickets are worth a call."""
    criteria = CriteriaVersion.objects.latest().criteria
    checks = usable_checks(criteria.roles.department, criteria)
    held_out = Ticket.objects.filter(
        pk__in=checks.filter(pk__gt=file.last_earlier_ticket or 0).values("pk"), source=file.source
    )
    enqueue_again(list(held_out.filter(judgment=None, job=None).values_list("pk", flat=True)))
    owed = Job.objects.filter(ticket__in=held_out).exclude(ready_at=None)
    failure = owed.exclude(last_error="").values_list("last_error", flat=True).first()
    left = owed.count()
    record(file, progress=1 - left / max(1, held_out.count()), error=failure or "")
    return not left


def _result() -> str:
    criteria = CriteriaVersion.objects.latest().criteria
    if not (measurement := measurements_for(criteria).get(criteria.roles.department)):
        return ""
    observations = measurement.observations.filter(spot_check__ticket__is_history=True)
    pool, standing = Pool(each.as_check() for each in observations), measurement.standing
    if not pool:
        return ""
    bound = pool.tally(standing.threshold).upper_bound()
    # The certificate may have been earned on other tickets than these.
    return Result(
        checks=len(pool),
        share=pool.share(standing.threshold) or 0,
        error=max(bound, standing.target) if standing.is_certified else bound,
        is_certified=standing.is_certified,
    ).model_dump_json()
