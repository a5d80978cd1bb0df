"""Axes for every chart, and the quality page's own. Places are in percent, from the top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from triage.reports.growth import Step
from triage.reports.quality import MARGIN_RISK, CriterionQuality
from triage.web.wording import exact_percent

MOST_INTERVALS = 5


class Reading(NamedTuple):
    x: float
    y: float
    low: float
    high: float


class Place(NamedTuple):
    x: float
    y: float


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Axis:
    start: float
    step: float
    intervals: int

    @classmethod
    def covering(cls, low: float, high: float, *, least_step: float = 0.01) -> "Axis":
        """Ticks fall on multiples of 1, 2 or 5 times a power of ten."""
        rough = max(least_step, (high - low) / MOST_INTERVALS)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls(first * step, step, max(1, last - first))

    @property
    def values(self) -> list[float]:
        return [self.start + self.step * number for number in range(self.intervals + 1)]

    def across(self, value: float) -> float:
        share = (value - self.start) / (self.step * self.intervals)
        return round(100 * min(1, max(0, share)), 2)

    def down(self, value: float) -> float:
        return round(100 - self.across(value), 2)


@dataclass(frozen=True)
class Chart:
    """`band` outlines the margin. `rule` is the height of a target, and `mark` a point to name."""

    x_ticks: list[Tick]
    y_ticks: list[Tick]
    line: list[Place]
    band: list[Place]
    rule: Tick | None = None
    mark: Place | None = None


def trade_off_chart(quality: CriterionQuality) -> Chart | None:
    """The error at each share of tickets that some threshold would route."""
    readings = [Reading(p.share or 0, p.tally.error or 0, *p.margin) for p in quality.curve]
    if not readings:
        return None
    target, now = quality.standing.target, quality.in_force
    # The strictest thresholds rest on a few checks, and their margins would flatten the line.
    top = max(1.5 * target, readings[-1].high, *(reading.y for reading in readings))
    x, y = Axis.covering(0, 1), Axis.covering(0, top)
    return Chart(
        [Tick(x.across(value), _percent(value)) for value in x.values],
        [Tick(y.down(value), _percent(value)) for value in y.values],
        *_shapes(readings, x, y),
        rule=Tick(y.down(target), _percent(target)),
        mark=Place(x.across(now.share), y.down(now.tally.error or 0)) if now.share else None,
    )


def growth_chart(steps: Sequence[Step]) -> Chart | None:
    readings = [
        Reading(
            step.labels,
            step.accuracy,
            1 - step.tally.upper_bound(MARGIN_RISK),
            1 - step.tally.lower_bound(MARGIN_RISK),
        )
        for step in steps
    ]
    if not readings:
        return None
    x = Axis.covering(0, max(MOST_INTERVALS, readings[-1].x), least_step=1)
    y = Axis.covering(min(reading.low for reading in readings), 1)
    return Chart(
        [Tick(x.across(value), f"{value:,.0f}") for value in x.values],
        [Tick(y.down(value), _percent(value)) for value in y.values],
        *_shapes(readings, x, y),
    )


def _shapes(readings: list[Reading], x: Axis, y: Axis) -> tuple[list[Place], list[Place]]:
    line = [Place(x.across(r.x), y.down(r.y)) for r in readings]
    upper = [Place(x.across(r.x), y.down(r.high)) for r in readings]
    lower = [Place(x.across(r.x), y.down(r.low)) for r in reversed(readings)]
    return line, upper + lower


def _percent(share: float) -> str:
    return f"{exact_percent(share)}%"
