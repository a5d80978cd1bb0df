"""How well routing works, counted over the tickets that one person may see."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Exists, OuterRef, Subquery, Value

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
from triage.criteria.models import CriteriaVersion, Department
from triage.learning.drawing import budget_in_force
from triage.learning.models import Learner
from triage.learning.standings import can_certify, measurements_for, standings_for
from triage.tickets.models import Judgment, Label, SpotCheck, Ticket, TicketQuerySet

MARGIN_RISK = 0.05
CHECKS_A_POINT = 50
MOST_POINTS = 20
CONFUSION_WINDOW = 2000
MOST_LABELS_CHARTED = 5000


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


@dataclass(frozen=True)
class Step:
    """A run of spot checks, and how many tickets had been labelled by its end."""

    labels: int
    tally: Tally
    or_more: bool

    @property
    def accuracy(self) -> float:
        return 1 - (self.tally.error or 0)


@dataclass(frozen=True)
class Confusion:
    suggested: Department
    chosen: Department
    ticket_ids: list[int]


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


def _of_a_visible_ticket(user: User) -> Subquery:
    """Asked of each label or spot check in turn. Given a join, a database may read every ticket."""
    ticket = Ticket.objects.visible_to(user).filter(pk=OuterRef("ticket"))
    return Subquery(ticket.values(is_visible=Value(True)))


def accuracy_as_labels_grow(user: User) -> list[Step]:
    """Whether the likeliest department on arrival was the one that the spot check named."""
    key = CriteriaVersion.objects.latest().criteria.roles.department
    visible = _of_a_visible_ticket(user)
    is_held_out = Exists(SpotCheck.objects.filter(ticket=OuterRef("ticket")))
    labels = Label.objects.not_undone().filter(visible, ~is_held_out, criterion=key)
    first = list(labels.values_list("ticket", "event__created_at")[:MOST_LABELS_CHARTED])
    labelled = sorted(dict(reversed(first)).values())
    checks = SpotCheck.objects.answered().filter(visible).order_by("pk")
    on_arrival = Judgment.objects.filter(ticket=OuterRef("ticket"), round=1).values("answers")
    results = [
        (drawn_at, judged[key]["choice"] != said[key])
        for drawn_at, said, judged in checks.values_list(
            "drawn_at", "answers", Subquery(on_arrival)
        ).iterator()
        if judged and key in said and "choice" in judged.get(key, {})
    ]
    size = max(CHECKS_A_POINT, -(-len(results) // MOST_POINTS))
    runs = [results[start : start + size] for start in range(0, len(results), size)]
    # A last run of a few checks would swing the line by chance.
    if len(runs) > 1 and len(runs[-1]) < size / 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    by_labels: dict[int, list[bool]] = defaultdict(list)
    for run in runs:
        by_labels[bisect_right(labelled, run[-1][0])] += [is_wrong for _, is_wrong in run]
    is_cut_short = len(first) == MOST_LABELS_CHARTED
    return [
        Step(count, Tally(len(wrong), sum(wrong)), or_more=is_cut_short and count == len(labelled))
        for count, wrong in by_labels.items()
    ]


def confusions_for(user: User) -> list[Confusion]:
    """Where people chose another department than the likeliest one, commonest first.

    Corrections are counted along with spot checks, so this shows where errors lie, not how often.
    """
    key = CriteriaVersion.objects.latest().criteria.roles.department
    visible = _of_a_visible_ticket(user)
    checks = SpotCheck.objects.answered().filter(visible).order_by("-pk")
    labels = Label.objects.not_undone().filter(visible, criterion=key).reverse()
    # History is not judged, and would crowd out the tickets that were.
    labels = labels.exclude(origin=Label.Origin.IMPORT)
    chosen = {
        pk: said.get(key) for pk, said in checks.values_list("pk", "answers")[:CONFUSION_WINDOW]
    }
    chosen.update(reversed(list(labels.values_list("ticket", "option")[:CONFUSION_WINDOW])))
    departments = Department.objects.in_bulk(field_name="key")
    cells = defaultdict(list)
    judged = Ticket.objects.filter(pk__in=chosen).exclude(judgment=None).order_by("-pk")
    for pk, answers in judged.values_list("pk", "judgment__answers"):
        pair = answers.get(key, {}).get("choice"), chosen[pk]
        if pair[0] != pair[1] and departments.keys() >= set(pair):
            cells[pair].append(pk)
    found = [Confusion(departments[a], departments[b], ids) for (a, b), ids in cells.items()]
    return sorted(found, key=lambda confusion: -len(confusion.ticket_ids))


def confused_tickets(user: User, *, suggested: Department, chosen: Department) -> TicketQuerySet:
    """The tickets behind one confusion, newest first."""
    cells = {(c.suggested, c.chosen): c.ticket_ids for c in confusions_for(user)}
    ids = cells.get((suggested, chosen), [])
    return Ticket.objects.visible_to(user).filter(pk__in=ids).order_by("-pk")
