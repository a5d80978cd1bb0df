"""How good a set of answers is, against the right outcomes."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from judgments.answers import Answer

CALIBRATION_BINS = 10


def accuracy(answers: Sequence[Answer], truths: Sequence[str]) -> float:
    return fmean(answer.outcome == truth for answer, truth in zip(answers, truths, strict=True))


def macro_f1(answers: Sequence[Answer], truths: Sequence[str]) -> float:
    """The mean over every outcome that was given or was right."""
    given = [answer.outcome for answer in answers]
    hits = Counter(truth for truth, outcome in zip(truths, given, strict=True) if truth == outcome)
    mentions = Counter([*truths, *given])
    return fmean(2 * hits[outcome] / count for outcome, count in mentions.items())


def calibration_error(answers: Sequence[Answer], truths: Sequence[str]) -> float:
    """The gap between an outcome's probability and how often it is right, in equal bins."""
    gaps = [0.0] * CALIBRATION_BINS
    for answer, truth in zip(answers, truths, strict=True):
        probability = answer.probabilities[answer.outcome]
        bin_ = min(int(probability * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        gaps[bin_] += probability - (answer.outcome == truth)
    return sum(map(abs, gaps)) / len(answers)


def hindsight_threshold(
    confidences: Sequence[float], wrong: Sequence[bool], *, target: float
) -> float | None:
    """The lowest threshold that keeps these very rows within `target`. It promises nothing."""
    count, mistakes, lowest = 0, 0, None
    ranked = sorted(zip(confidences, wrong, strict=True), reverse=True)
    for confidence, tied in groupby(ranked, key=lambda row: row[0]):
        for _, is_wrong in tied:
            count, mistakes = count + 1, mistakes + is_wrong
        if mistakes <= target * count:
            lowest = confidence
    return lowest


def share_caught(outsiders: Sequence[float], insiders: Sequence[float], *, flagged: float) -> float:
    """The share of outsiders under a bar that has at most `flagged` of the insiders under it."""
    bar = sorted(insiders)[int(flagged * len(insiders))]
    return fmean(score < bar for score in outsiders)
