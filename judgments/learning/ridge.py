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
    """Regresses `targets`, with a column for each class, on `rows`. `landmarks` are among them."""

    def __init__(
        self, points_of: PointsOf, landmarks: Indices, rows: Indices, targets: Indices, classes: int
    ) -> None:
        self._points_of, self._landmarks, self._targets = points_of, landmarks, targets
        self._points = points_of(landmarks)
        self._is_exact = len(landmarks) == len(rows)
        self._one_hot = np.eye(classes, dtype=np.float32)
        self._basis = _factor(likeness(self._points @ self._points.T), JITTER)
        gram = np.zeros(self._basis.shape, np.float32)
        moments = np.zeros((len(landmarks), classes), np.float32)
        for _, near, truth in self._chunks(rows):
            features = _solve(self._basis, near.T)
            gram += features @ features.T
            moments += features @ truth
        self._gram = _factor(gram, PENALTY)
        solution = cho_solve((self._gram, True), moments, check_finite=False)
        # A text's likeness to each landmark, times these, gives its score for each class.
        self.weights = _solve(self._basis, solution, transposed=True)

    def margins(self, rows: Indices) -> Floats:
        """How far each row's own class scores above its strongest rival."""
        margins = []
        for _, near, truth in self._chunks(rows):
            scores = near @ self.weights
            margins.append((scores * truth).sum(axis=1) - np.where(truth, -1, scores).max(axis=1))
        return np.concatenate(margins)

    def left_out_scores(self, rows: Indices) -> Floats:
        """What each row would score had it been left out. Ridge needs no refit for that."""
        return np.concatenate([self._left_out(*chunk) for chunk in self._chunks(rows)])

    def _left_out(self, rows: Indices, near: Floats, truth: Floats) -> Floats:
        own = self._whiten(near.T)
        rest = 1 - np.square(own).sum(axis=0)[:, None]
        residuals = (truth - near @ self.weights) / rest
        scores: Floats = truth - residuals
        if self._is_exact:
            return scores
        # A row that is a landmark must leave as that too, so its weight is forced to zero.
        picks = (self._landmarks[:, None] == rows).astype(np.float32)
        landmark = self._whiten(picks)
        overlap = (own * landmark).sum(axis=0)[:, None]
        weight = picks.T @ self.weights - overlap * residuals
        variance = np.square(landmark).sum(axis=0)[:, None] * rest + np.square(overlap)
        scores -= overlap * weight / variance.clip(min=1e-9)
        return scores

    def _whiten(self, columns: Floats) -> Floats:
        return _solve(self._gram, _solve(self._basis, columns))

    def _chunks(self, rows: Indices) -> Iterator[tuple[Indices, Floats, Floats]]:
        """Some rows, their likeness to each landmark, and their classes."""
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            near = likeness(self._points_of(chunk) @ self._points.T)
            yield chunk, near, self._one_hot[self._targets[chunk]]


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
