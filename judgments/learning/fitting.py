"""Fits a head for each question that has labels."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgments.companion import applies_key, without_companions
from judgments.embeddings import Floats, unpack
from judgments.learning.calibration import familiarity, fit_boundary, fit_weights
from judgments.learning.examples import UNANSWERED, Example, Indices, read_targets
from judgments.learning.kernel import place
from judgments.learning.landmarks import pick_landmarks
from judgments.learning.learned import Head, Learned
from judgments.learning.ridge import Ridge
from judgments.questions import Choice, Question, Questions

SAMPLE_SIZE = 4096


class Fit(NamedTuple):
    """`guesses` has, for each example in a sample, the outcomes it got with its labels left out."""

    learned: Learned
    guesses: list[dict[str, str]]


def fit(
    questions: Questions,
    examples: Sequence[Example],
    descriptions: Mapping[str, Floats],
    *,
    encoder: str,
) -> Fit:
    """`descriptions` has, for each Choice, the rows that give an embedding's similarity logits."""
    asked = without_companions(questions)
    targets = {key: read_targets(key, question, examples) for key, question in asked.items()}
    targets = {key: each for key, each in targets.items() if (each != UNANSWERED).any()}
    if not targets:
        return Fit(Learned(encoder, {}, {}), [{} for _ in examples])
    fitter = _Fitter(examples, list(targets.values()))
    heads = {
        key: fitter.fit_head(key, asked[key], each, descriptions.get(key))
        for key, each in targets.items()
    }
    return Fit(Learned(encoder, heads, fitter.arrays), fitter.guesses)


class _Fitter:
    def __init__(self, examples: Sequence[Example], all_targets: list[Indices]) -> None:
        self._examples = examples
        centre = self._embeddings(_sample(np.arange(len(examples)))).mean(axis=0)
        self.arrays: dict[str, NDArray[Any]] = {"centre": centre}
        self._landmarks = pick_landmarks(self._points, all_targets)
        self.arrays["landmarks"] = self._embeddings(self._landmarks).astype(np.float16)
        self.guesses: list[dict[str, str]] = [{} for _ in examples]

    def fit_head(
        self, key: str, question: Question, targets: Indices, descriptions: Floats | None
    ) -> Head:
        outcomes = len(question.outcomes)
        rows = np.flatnonzero(targets != UNANSWERED)
        sample = _sample(rows)
        scores = self._regress(key, rows, targets, sample, classes=outcomes + 1)
        similarity = np.zeros_like(scores[:, :-1])
        if descriptions is not None:
            similarity = self._embeddings(sample).reshape(len(sample), -1) @ descriptions.T
        counts = np.bincount(targets[rows], minlength=outcomes + 1)[:outcomes]
        fits = targets[sample] < outcomes
        # An option with no labels is never the answer here, so it must not sway the weights.
        similarity[:, counts == 0] = similarity.min()
        weights = fit_weights(scores[fits, :-1], similarity[fits], targets[sample][fits])
        boundary, slope = fit_boundary(familiarity(scores), fits)
        winners = (weights[0] * scores[:, :-1] + weights[1] * similarity).argmax(axis=1)
        for row, winner, familiar in zip(sample, winners, familiarity(scores), strict=True):
            self.guesses[row][key] = question.outcomes[winner]
            if isinstance(question, Choice):
                self.guesses[row][applies_key(key)] = "true" if familiar >= boundary else "false"
        return Head(
            question=question,
            counts=counts.tolist(),
            score_weight=weights[0],
            similarity_weight=weights[1],
            fit_boundary=boundary,
            fit_slope=slope,
        )

    def _regress(
        self, key: str, rows: Indices, targets: Indices, sample: Indices, *, classes: int
    ) -> Floats:
        """Keeps the weights, and gives the sample's left-out scores."""
        own = targets[self._landmarks] != UNANSWERED
        ridge = Ridge(self._points, self._landmarks[own], rows, targets, classes)
        weights = np.zeros((classes, len(own)), np.float32)
        weights[:, own] = ridge.weights.T
        self.arrays[f"weights/{key}"] = weights
        self.arrays[f"targets/{key}"] = targets[self._landmarks].astype(np.int16)
        return ridge.left_out_scores(sample)

    def _points(self, rows: Indices) -> Floats:
        return place(self._embeddings(rows), self.arrays["centre"])

    def _embeddings(self, rows: Indices) -> Floats:
        return unpack([self._examples[row].embedding for row in rows])


def _sample(rows: Indices) -> Indices:
    return np.random.default_rng(0).permutation(rows)[:SAMPLE_SIZE]
