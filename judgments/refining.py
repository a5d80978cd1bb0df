"""Self-refine: generate a text, judge it, and on failure ask again with the feedback."""

from collections.abc import Callable
from dataclasses import dataclass

from judgments.backend import State
from judgments.errors import InvalidRequest
from judgments.judge import Judge, Verdict

RETRY = "{prompt}\n\nYour last answer failed these checks. Answer again, and put them right:\n{why}"


@dataclass(frozen=True)
class Attempt:
    prompt: str
    text: str
    verdict: Verdict


@dataclass(frozen=True)
class Refinement:
    """Every attempt, in order. `text`, `verdict` and `passed` are those of the best."""

    attempts: tuple[Attempt, ...]

    @property
    def best(self) -> Attempt:
        """The one with the fewest failures, then the nearest to its bars, then the earliest."""
        return min(self.attempts, key=_distance_from_passing)

    @property
    def text(self) -> str:
        return self.best.text

    @property
    def verdict(self) -> Verdict:
        return self.best.verdict

    @property
    def passed(self) -> bool:
        return self.verdict.passed


def refine(
    generate: Callable[[str], str],
    prompt: str,
    judge: Judge,
    *,
    retries: int = 3,
    state: Callable[[str], State] = lambda text: text,
    on_attempt: Callable[[Attempt], object] = lambda attempt: None,
) -> Refinement:
    """`state` turns a text into what the judge reads.

    `on_attempt` gets each attempt as it is judged, so an error in a later one loses nothing.
    """
    if retries < 0:
        raise InvalidRequest("The number of retries must be 0 or more.")
    attempts, asked = [], prompt
    for _ in range(1 + retries):
        text = generate(asked)
        attempt = Attempt(asked, text, judge.evaluate(state(text)))
        attempts.append(attempt)
        on_attempt(attempt)
        if attempt.verdict.passed:
            break
        # Older feedback is about a text that is gone, and would only lengthen the prompt.
        asked = RETRY.format(prompt=prompt, why=attempt.verdict.feedback)
    return Refinement(tuple(attempts))


def _distance_from_passing(attempt: Attempt) -> tuple[int, float]:
    failures = attempt.verdict.failures
    return len(failures), sum(finding.shortfall for finding in failures)
