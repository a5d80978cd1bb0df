"""What to tell the person who set the target."""

from enum import StrEnum

from judgments.thresholds.bounds import Tally
from judgments.thresholds.pool import Pool
from judgments.thresholds.standing import (
    ALARM_RISK,
    POOL_SIZE,
    TEST_RISK,
    TEST_SIZES,
    Standing,
    next_test_size,
)


class Verdict(StrEnum):
    NOT_YET_MEASURED = "not yet measured"
    CERTIFIED = "certified"
    CANNOT_MEET = "cannot meet the target"


def verdict(standing: Standing, pool: Pool) -> Verdict:
    """Failing a test is not failing the target. That takes evidence against every threshold."""
    if standing.is_certified:
        return Verdict.CERTIFIED
    # A small pool can test only the loosest thresholds, and says nothing of the others.
    if len(pool) < TEST_SIZES[0]:
        return Verdict.NOT_YET_MEASURED
    tallies = [pool.tally(threshold) for threshold in pool.testable(standing.target)]
    if tallies and all(tally.lower_bound(ALARM_RISK) > standing.target for tally in tallies):
        return Verdict.CANNOT_MEET
    return Verdict.NOT_YET_MEASURED


def reachable_target(pool: Pool) -> float | None:
    """The lowest whole percentage, up to 50, that these checks would certify."""
    targets = (percent / 100 for percent in range(1, 51))
    return next((t for t in targets if pool.certify(t, TEST_RISK) is not None), None)


def checks_to_know(standing: Standing, pool: Pool, *, checks: int) -> int | None:
    """About how many more checks settle it, if they go like these. None if too close to tell.

    `checks` counts all so far, including those that have left the pool.
    """
    thresholds = pool.testable(standing.target) or [standing.threshold]
    best = min(map(pool.tally, thresholds), key=Tally.upper_bound)
    size = checks
    while True:
        size = next_test_size(size)
        scaled = _scaled(best, len(pool), min(size, POOL_SIZE))
        if not scaled.lower_bound(ALARM_RISK) <= standing.target < scaled.upper_bound(TEST_RISK):
            return size - checks
        if size >= POOL_SIZE:
            return None


def _scaled(tally: Tally, size: int, to: int) -> Tally:
    if not tally.count:
        return Tally(to, 0)
    return Tally(round(tally.count * to / size), round(tally.wrong * to / size))
