"""One run of training: refit, measure, then one short transaction that puts it all in force."""

import logging
import uuid

from django.conf import settings
from django.db import transaction

from triage.background import in_background
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.active import taught_by
from triage.learning.embeddings import Progress
from triage.learning.fitting import refit
from triage.learning.lessons import gather_lessons, is_any_deleted
from triage.learning.models import FittedModel, Learner
from triage.learning.schedule import request_training, still_leased, training_turn
from triage.learning.standings import is_certified
from triage.learning.subjects import HostedSubject, LocalSubject
from triage.routing.training.measuring import Finding, Measuring, record_findings

logger = logging.getLogger(__name__)


def train_in_background() -> None:
    """On a thread of its own, because a task would hold up the other chores."""
    in_background(_train_or_log, name="training")


def _train_or_log() -> None:
    try:
        train_once()
    except Exception:
        logger.exception("Training failed. The model in force stays, and it will be tried again.")


def train_once(*, on_progress: Progress = lambda share: None) -> bool:
    """Does nothing and says False while another run is under way."""
    with training_turn() as lease:
        if lease is None:
            return False
        criteria = CriteriaVersion.objects.latest().criteria
        if settings.BACKEND == "local":
            return _train_local(lease, criteria, on_progress)
        unfit = {"active": None, "newest": None} if _keeps_deleted_text() else {}
        hosted = HostedSubject(criteria)
        _, findings = Measuring(criteria, labels=0).run(hosted, hosted, test_now=False)
        return _commit(lease, criteria, findings, **unfit)


def _keeps_deleted_text() -> bool:
    """Of the local models, which are kept but not refitted while a hosted backend judges."""
    return any(map(is_any_deleted, FittedModel.objects.values_list("guessed", flat=True)))


def _train_local(lease: uuid.UUID, criteria: Criteria, on_progress: Progress) -> bool:
    _delete_unused_models()  # A run that failed after its fit has left one.
    models = FittedModel.objects.defer("weights").in_bulk()
    learner = Learner.objects.get()
    active, last = models.get(learner.active_id), models.get(learner.newest_id)
    lessons = gather_lessons(criteria)
    newest = refit(lessons, criteria, last, on_progress)
    if newest and newest is not last:
        newest.save()
    newest_id = newest.pk if newest else None
    # A certified model that knows a withdrawn answer should not wait for the next scheduled test.
    withdrawn = _withdrawn(active, newest)
    # A model holds embeddings of what taught it, so no certificate keeps one for a deleted text.
    must_go = is_any_deleted(withdrawn)
    test_now = is_certified() and (must_go or bool(withdrawn - _withdrawn(active, last)))
    challenger = LocalSubject(taught_by(newest_id), criteria)
    holder = challenger
    if newest is not active and not must_go:
        holder = LocalSubject(taught_by(learner.active_id), criteria)
    measuring = Measuring(criteria, labels=sum(not lesson.is_starter for lesson in lessons))
    winner, findings = measuring.run(holder, challenger, test_now=test_now)
    active_id = newest_id if winner is challenger else learner.active_id
    if active_id != newest_id and not findings[0].standing.is_certified:
        request_training()  # The certificate that kept the newest model waiting has just gone.
    return _commit(lease, criteria, findings, active=active_id, newest=newest_id)


def _withdrawn(model: FittedModel | None, later: FittedModel | None) -> set[str]:
    return set(model.guessed if model else ()) - set(later.guessed if later else ())


@transaction.atomic
def _commit(
    lease: uuid.UUID, criteria: Criteria, findings: list[Finding], **models: int | None
) -> bool:
    if not still_leased(lease).update(lease=lease, **models):
        return False
    record_findings(findings, criteria)
    _delete_unused_models()
    return True


def _delete_unused_models() -> None:
    kept = [pk for pk in Learner.objects.values_list("active", "newest").get() if pk]
    FittedModel.objects.exclude(pk__in=kept).only("pk").delete()
