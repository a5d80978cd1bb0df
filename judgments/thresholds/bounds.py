"""What a count of mistakes says about the rate behind it. The bounds are exact binomial ones."""

import math
from dataclasses import dataclass

RISK = 0.1


@dataclass(frozen=True)
class Tally:
    count: int
    wrong: int

    @property
    def error(self) -> float | None:
        return self.wrong / self.count if self.count else None

    def upper_bound(self, risk: float = RISK) -> float:
        """At most `target` exactly when BinomCDF(wrong; count, target) is at most `risk`."""
        if self.wrong == self.count:
            return 1.0
        return _beta_quantile(self.wrong + 1, self.count - self.wrong, 1 - risk)

    def lower_bound(self, risk: float = RISK) -> float:
        if self.wrong == 0:
            return 0.0
        return _beta_quantile(self.wrong, self.count - self.wrong + 1, risk)


def fewest_checks(target: float, risk: float = RISK) -> int:
    """How many checks with no mistake it takes to bound the error at `target`."""
    if not (0 < target < 1 and 0 < risk < 1):
        raise ValueError("The target and the risk must each lie between 0 and 1.")
    return math.ceil(math.log(risk) / math.log1p(-target))


def _beta_quantile(a: int, b: int, share: float) -> float:
    # Imported late: a process that only reads thresholds can do without scipy.
    from scipy.special import betaincinv

    return float(betaincinv(a, b, share))
