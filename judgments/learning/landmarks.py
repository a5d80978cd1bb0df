"""Picks the examples with which every text is compared, when there are too many to keep all."""

from collections.abc import Sequence

import numpy as np

from judgments.learning.examples import UNANSWERED, Indices
from judgments.learning.ridge import PointsOf, Ridge

MAX_LANDMARKS = 4096
PILOT_LANDMARKS = 768


def pick_landmarks(all_points: Sequence[PointsOf], all_targets: Sequence[Indices]) -> Indices:
    """Each question takes its hardest examples in turn. On Banking77 that is a point more
    accurate than random ones, and about as good as keeping all."""
    labelled = np.flatnonzero((np.array(all_targets) != UNANSWERED).any(axis=0))
    if len(labelled) <= MAX_LANDMARKS:
        return labelled
    turns = np.full(len(all_targets[0]), np.inf)
    for points_of, targets in zip(all_points, all_targets, strict=True):
        rows = _hardest_first(points_of, targets)
        turns[rows] = np.minimum(turns[rows], np.arange(len(rows)))
    return np.sort(np.argsort(turns, kind="stable")[:MAX_LANDMARKS])


def _hardest_first(points_of: PointsOf, targets: Indices) -> Indices:
    rows = np.flatnonzero(targets != UNANSWERED)
    spread = np.random.default_rng(0).permutation(rows)[:PILOT_LANDMARKS]
    pilot = Ridge(points_of, spread, rows, targets, classes=int(targets.max()) + 1)
    return rows[np.argsort(pilot.margins(rows), kind="stable")]
