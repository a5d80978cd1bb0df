"""One test of one frozen model on one pool of checks."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judgments.thresholds.bounds import RISK, Tally, fewest_checks

# Fixed before any check is seen, strictest first. A good model's confidences crowd near 1.
THRESHOLDS = (1.0, 0.9995, 0.999, 0.998, 0.995, *(step / 100 for step in range(99, -1, -1)))
NEVER = -1.0
# In a large pool, the first test has as many checks as would hold this many mistakes at the target.
MISTAKES_AT_START = 12


@dataclass(frozen=True)
class Check:
    """A case with a known answer. The model acts alone on it at thresholds up to `confidence`.

    `wrong` says whether acting alone is a mistake. `at_stake` matters only in a pool of harms.
    """

    confidence: float
    wrong: bool
    at_stake: bool = True


class Pool:
    """Checks, oldest first. The error is the share of mistakes among those acted on alone.

    With `of_harms` it is their share among all those at stake, such as urgent tickets missed
    among urgent tickets. Overall error hides that harm when such cases are rare.
    """

    def __init__(self, checks: Iterable[Check], *, of_harms: bool = False) -> None:
        self.checks = list(checks)
        self.of_harms = of_harms
        self._confidences = sorted(check.confidence for check in self.checks)
        self._mistakes = sorted(check.confidence for check in self.checks if check.wrong)
        self._at_stake = sum(check.at_stake for check in self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def newest(self, count: int) -> "Pool":
        return Pool(self.checks[-count:], of_harms=self.of_harms)

    def share(self, threshold: float) -> float | None:
        """The share on which the model acts alone."""
        return _reaching(self._confidences, threshold) / len(self) if self.checks else None

    def tally(self, threshold: float) -> Tally:
        count = self._at_stake if self.of_harms else _reaching(self._confidences, threshold)
        return Tally(count, _reaching(self._mistakes, threshold))

    def testable(self, target: float, risk: float = RISK) -> list[float]:
        """The thresholds with enough checks above them. Mistakes play no part in this choice.

        The walk ends at its first failure, so it starts where one stray mistake cannot end it.
        """
        fewest, half = fewest_checks(target, risk), len(self) // 2
        # Doubting everything avoids every harm, and is no use.
        enough = half if self.of_harms else min(half, MISTAKES_AT_START / target)
        return [
            threshold
            for threshold in THRESHOLDS
            if _reaching(self._confidences, threshold) >= enough
            and self.tally(threshold).count >= fewest
        ]

    def certify(self, target: float, risk: float = RISK) -> float | None:
        passed = None
        for threshold in self.testable(target, risk):
            if self.tally(threshold).upper_bound(risk) > target:
                break
            passed = threshold
        return passed


def certify(confidences: Sequence[float], wrong: Sequence[bool], *, target: float) -> float | None:
    """The lowest threshold shown to keep the error at or above it within `target`, if any is.

    It is mistaken on at most one pool in ten. For a pool that grows, use `Standing`.
    """
    pairs = zip(confidences, wrong, strict=True)
    return Pool(Check(*pair) for pair in pairs).certify(target)


def _reaching(ascending: list[float], threshold: float) -> int:
    return len(ascending) - bisect_left(ascending, threshold)
