"""The figures for one question, from judged rows."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judgments import Answer, metrics
from judgments.companion import applies_key
from judgments.thresholds import NEVER, certify

FLAGGED = 0.05


class Judged(NamedTuple):
    answers: Mapping[str, Answer]
    truths: Mapping[str, str]


Figures = dict[str, float | None]


def measure(
    key: str, tested: Sequence[Judged], held_out: Sequence[Judged], target: float
) -> Figures:
    """With no held-out rows, the threshold is the best in hindsight on the test rows."""
    answered = [row for row in tested if key in row.truths]
    if not answered:
        return {}
    answers, truths = [row.answers[key] for row in answered], [row.truths[key] for row in answered]
    confidences, wrong = _outcomes(key, tested)
    if held_out:
        threshold = certify(*_outcomes(key, held_out), target=target)
    else:
        threshold = metrics.hindsight_threshold(confidences, wrong, target=target)
    bar = math.inf if threshold is None else max(threshold, 0)
    routed = [
        each for each, confidence in zip(wrong, confidences, strict=True) if confidence >= bar
    ]
    return {
        "rows": len(answered),
        "accuracy": metrics.accuracy(answers, truths),
        "macro_f1": metrics.macro_f1(answers, truths),
        "ece": metrics.calibration_error(answers, truths),
        "routed": sum(_confidence(key, row) >= bar for row in answered) / len(answered),
        "routed_error": sum(routed) / len(routed) if routed else None,
        "threshold": None if threshold is None else bar,
    }


def none_caught(key: str, tested: Sequence[Judged]) -> Figures:
    """For a Choice with `none` rows: the share caught while flagging at most 5% of the rest."""
    companion = applies_key(key)
    fits: dict[str, list[float]] = {"true": [], "false": []}
    for row in tested:
        if companion in row.truths:
            fits[row.truths[companion]].append(row.answers[companion].probabilities["true"])
    if not all(fits.values()):
        return {}
    return {"none_caught": metrics.share_caught(fits["false"], fits["true"], flagged=FLAGGED)}


def _outcomes(key: str, rows: Sequence[Judged]) -> tuple[list[float], list[bool]]:
    """Routing a `none` row anywhere is a mistake too."""
    counted = [row for row in rows if key in row.truths or applies_key(key) in row.truths]
    return (
        [_confidence(key, row) for row in counted],
        [row.answers[key].outcome != row.truths.get(key) for row in counted],
    )


def _confidence(key: str, row: Judged) -> float:
    companion = row.answers.get(applies_key(key))
    return NEVER if companion and companion.outcome == "false" else row.answers[key].confidence
