"""How well routing works, counted over the tickets that one person may see."""

from dataclasses import dataclass

from django.conf import settings

from judgments.thresholds import (
    THRESHOLDS,
    Pool,
    Standing,
    Tally,
    Verdict,
    checks_to_know,
    next_test_size,
    reachable_target,
    verdict,
)
from triage.accounts.models import User
from triage.criteria.definition import Criteria, Criterion
from triage.criteria.models import CriteriaVersion
from triage.learning.drawing import budget_in_force
from triage.learning.models import Learner
from triage.learning.standings import can_certify, measurements_for, standings_for
from triage.tickets.models import Ticket

MARGIN_RISK = 0.05


@dataclass(frozen=True)
class Point:
    """One threshold's results. `share` is None with no checks. The margin is a 90% interval."""

    threshold: float
    share: float | None
    tally: Tally

    @property
    def margin(self) -> tuple[float, float]:
        return self.tally.lower_bound(MARGIN_RISK), self.tally.upper_bound(MARGIN_RISK)


@dataclass(frozen=True)
class CriterionQuality:
    """The verdict and outlook are the whole desk's. The counts are of visible tickets only.

    Once certified, `in_force.share` route themselves, and at most `standing.target` are wrong.
    For a harm, the error is among urgent or among genuine tickets.
    """

    criterion: Criterion
    is_harm: bool
    verdict: Verdict
    standing: Standing
    checks: int
    in_force: Point
    curve: list[Point]
    can_certify: bool
    checks_to_know: int | None
    days_to_know: int | None
    reachable_target: float | None

    @property
    def only_suggests(self) -> bool:
        """It is measured as if it decided."""
        return self.criterion.mode == "suggests"


@dataclass(frozen=True)
class Wait:
    """`days` is at the full budget, and None while spot checks are off."""

    checks: int
    days: int | None


def quality_for(user: User) -> list[CriterionQuality]:
    """The department first, then urgency and spam if routing acts on them."""
    criteria = CriteriaVersion.objects.latest().criteria
    return [_quality(key, now, criteria, user) for key, now in standings_for(criteria).items()]


def _quality(key: str, standing: Standing, criteria: Criteria, user: User) -> CriterionQuality:
    measurement = measurements_for(criteria).get(key)
    observations = list(measurement.observations.all()) if measurement else []
    shown = Ticket.objects.visible_to(user).filter(pk__in=[o.spot_check_id for o in observations])
    visible = set(shown.values_list("pk", flat=True))
    is_harm = key != criteria.roles.department
    whole = Pool((o.as_check() for o in observations), of_harms=is_harm)
    own = Pool((o.as_check() for o in observations if o.spot_check_id in visible), of_harms=is_harm)
    state = verdict(standing, whole)
    is_pending = state == Verdict.NOT_YET_MEASURED and can_certify()
    count = measurement.check_count if measurement else 0
    to_know = checks_to_know(standing, whole, checks=count) if is_pending else None
    return CriterionQuality(
        criterion=criteria[key],
        is_harm=is_harm,
        verdict=state,
        standing=standing,
        checks=len(own),
        in_force=_point(own, standing.threshold),
        curve=_curve(own),
        can_certify=can_certify(),
        checks_to_know=to_know,
        days_to_know=_days_for(to_know) if to_know else None,
        reachable_target=reachable_target(whole) if state == Verdict.CANNOT_MEET else None,
    )


def wait_of_newer_model() -> Wait | None:
    """Until its next test, if a certified model keeps a newer one from taking over."""
    criteria, learner = CriteriaVersion.objects.latest().criteria, Learner.objects.get()
    measurement = measurements_for(criteria).get(criteria.roles.department)
    is_waiting = settings.BACKEND == "local" and learner.newest_id != learner.active_id
    if not (is_waiting and measurement and measurement.standing.is_certified):
        return None
    checks = max(1, next_test_size(measurement.standing.checks) - measurement.check_count)
    return Wait(checks, _days_for(checks))


def _days_for(checks: int) -> int | None:
    budget = budget_in_force()
    return -(-checks // budget) if budget else None


def _point(pool: Pool, threshold: float) -> Point:
    return Point(threshold, pool.share(threshold), pool.tally(threshold))


def _curve(pool: Pool) -> list[Point]:
    """One point for each share that some threshold gives, from the smallest."""
    points = {pool.share(threshold): _point(pool, threshold) for threshold in THRESHOLDS}
    return [point for point in points.values() if point.share and point.tally.count]
