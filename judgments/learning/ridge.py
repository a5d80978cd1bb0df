"""Kernel ridge regression through a capped set of landmarks (the Nyström method).

It is exact while every row is a landmark. Beyond that every row still counts, time grows in step
with the rows, and memory does not grow.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from judgments.embeddings import Floats
from judgments.learning.examples import Indices
from judgments.learning.kernel import likeness

PENALTY = 0.05
# Copies of one text would make the landmarks' matrix singular.
JITTER = 0.002
CHUNK = 1024

PointsOf = Callable[[Indices], Floats]


class Ridge:
    """Regresses `targets`, one column for each class, on the points of `rows`."""

    def __init__(
        self, points_of: PointsOf, landmarks: Floats, rows: Indices, targets: Indices, classes: int
    ) -> None:
        self._points_of, self._landmarks, self._targets = points_of, landmarks, targets
        self._one_hot = np.eye(classes, dtype=np.float32)
        self._basis = _factor(likeness(landmarks @ landmarks.T), JITTER)
        gram = np.zeros((len(landmarks), len(landmarks)), np.float32)
        moments = np.zeros((len(landmarks), classes), np.float32)
        for features, truth in self._chunks(rows):
            gram += features @ features.T
            moments += features @ truth
        self._gram = _factor(gram, PENALTY)
        self._solution = cho_solve((self._gram, True), moments, check_finite=False)

    def weights(self) -> Floats:
        """A text's likeness to each landmark, times these, gives its score for each class."""
        return _solve(self._basis, self._solution, transposed=True)

    def left_out_scores(self, rows: Indices) -> Floats:
        """What each row would score had it been left out. Ridge needs no refit for that."""
        scores = []
        for features, truth in self._chunks(rows):
            leverage = np.square(_solve(self._gram, features)).sum(axis=0)[:, None]
            scores.append((features.T @ self._solution - leverage * truth) / (1 - leverage))
        return np.concatenate(scores)

    def _chunks(self, rows: Indices) -> Iterator[tuple[Floats, Floats]]:
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            near = likeness(self._points_of(chunk) @ self._landmarks.T)
            yield _solve(self._basis, near.T), self._one_hot[self._targets[chunk]]


def _factor(symmetric: Floats, ridge: float) -> Floats:
    symmetric[np.diag_indices_from(symmetric)] += ridge
    # The transpose is the same matrix in the order that LAPACK can overwrite.
    lower: Floats = cholesky(symmetric.T, lower=True, overwrite_a=True, check_finite=False)
    return lower


def _solve(lower: Floats, right: Floats, *, transposed: bool = False) -> Floats:
    solution = solve_triangular(
        lower, right, trans="T" if transposed else "N", lower=True, check_finite=False
    )
    return np.asarray(solution, np.float32)
