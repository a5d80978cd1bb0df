"""Asks the entailment model whether a statement holds for a text."""

from functools import lru_cache
from statistics import fmean

from judgments.local.runtime import MAX_TOKENS, Network

MAX_STATEMENT_TOKENS = 96
_SAYING_NOTHING = ("", "Hello.", "I have a question.")


class Entailment:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.bias = lru_cache(maxsize=1024)(self._bias)

    def logit(self, text: str, statement: str) -> float:
        premise, hypothesis = map(self._network.tokenize, (text, statement))
        yes, no = self._network.run(premise[:MAX_TOKENS], hypothesis[:MAX_STATEMENT_TOKENS])[0]
        return float(yes - no)

    def _bias(self, statement: str) -> float:
        """The model likes some statements better than others, whatever the text."""
        return fmean(self.logit(text, statement) for text in _SAYING_NOTHING)
