"""Finds which views of an embedding matter to a question: topic or tone, English or not."""

import numpy as np
from scipy.special import log_softmax

from judgments.embeddings import Floats
from judgments.learning.examples import Indices
from judgments.learning.kernel import likeness
from judgments.learning.ridge import PENALTY

# Fewer rows than this would pick an emphasis by luck.
FEWEST_ROWS = 100
MOST_ROWS = 900
FACTORS = (0.25, 2.5)


def find_emphasis(views: Floats, targets: Indices) -> Floats:
    """A share for each view. Each is turned down or up in turn, if left-out answers improve."""
    best = np.full(views.shape[1], 1 / views.shape[1], np.float32)
    if len(targets) < FEWEST_ROWS:
        return best
    by_view = views[:MOST_ROWS].transpose(1, 0, 2)
    cosines = by_view @ by_view.transpose(0, 2, 1)
    targets = targets[:MOST_ROWS]
    lowest = _loss(cosines, best, targets)
    for view in range(len(best)):
        for factor in FACTORS:
            trial = best.copy()
            trial[view] *= factor
            trial /= trial.sum()
            if (loss := _loss(cosines, trial, targets)) < lowest:
                best, lowest = trial, loss
                break
    return best


def _loss(cosines: Floats, emphasis: Floats, targets: Indices) -> float:
    near = likeness(np.tensordot(emphasis, cosines, axes=1))
    inverse = np.linalg.inv(near + PENALTY * np.eye(len(near), dtype=np.float32))
    truth = np.eye(targets.max() + 1, dtype=np.float32)[targets]
    left_out = truth - inverse @ truth / inverse.diagonal()[:, None]
    losses = (-(log_softmax(scale * left_out, axis=1) * truth).sum() for scale in range(4, 21, 2))
    return float(min(losses))
