"""A criterion is a named question with a bar, and a finding is how one text measured up to it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from math import ceil

from judgments.answers import Answer, ChoiceAnswer, NoulAnswer
from judgments.errors import InvalidRequest
from judgments.questions import Choice, Noul, Question
from judgments.wording import plain_text


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Criterion:
    """A Noul or a Score must reach `minimum`. A Choice must be one of `accepted`."""

    name: str
    question: Question
    _: KW_ONLY
    minimum: float = 0
    accepted: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.question, Question):
            raise InvalidRequest(f"Criterion {self.name!r} needs a Noul, a Choice or a Score.")
        outcomes = self.question.outcomes
        if isinstance(self.question, Choice):
            is_sound = self.accepted and set(self.accepted) <= set(outcomes) and not self.minimum
            needs = f"a list of accepted options, from {', '.join(outcomes)}"
        else:
            is_sound = 0 < self.minimum <= len(outcomes) - 1 and not self.accepted
            needs = f"a minimum above 0 and at most {len(outcomes) - 1}"
        if not is_sound:
            raise InvalidRequest(f"Criterion {self.name!r} needs {needs}, and no other bar.")

    def is_met_by(self, answer: Answer) -> bool:
        value = _value_of(answer)
        return value in self.accepted if isinstance(value, str) else value >= self.minimum

    @property
    def fault(self) -> str:
        """What is wrong with a text that fails."""
        question = self.question
        if isinstance(question, Choice):
            return "The option is not an accepted one."
        if not isinstance(question, Noul):
            return f"It should reach “{plain_text(question.criteria[ceil(self.minimum)], '; ')}”."
        wanted = plain_text(question.when_true or question.instructions, "; ")
        return plain_text(question.when_false, "; ") or f"This is not met: {wanted}"


@dataclass(frozen=True)
class Finding:
    criterion: Criterion
    answer: Answer
    outcome: Outcome

    @property
    def value(self) -> float | str:
        """The noul, the score or the chosen option."""
        return _value_of(self.answer)

    @property
    def shortfall(self) -> float:
        """How far the answer is from the bar, from 0 to 1 for every kind of question."""
        criterion, value = self.criterion, self.value
        if criterion.is_met_by(self.answer):
            return 0
        if isinstance(value, str):
            return 1 - sum(self.answer.probabilities[each] for each in set(criterion.accepted))
        return (criterion.minimum - value) / (len(criterion.question.outcomes) - 1)

    @property
    def feedback(self) -> str:
        """One line for whoever must do better. It is empty for a finding that passed."""
        criterion, value = self.criterion, self.value
        if self.outcome is Outcome.PASSED:
            return ""
        if isinstance(value, str):
            measure = f"got {value}, needs {' or '.join(criterion.accepted)}"
        else:
            measure = f"got {_beneath(value, criterion.minimum)}, needs {criterion.minimum:g}"
        fault = criterion.fault if self.outcome is Outcome.FAILED else "It could not be checked."
        return " ".join(f"{criterion.name}: {fault} ({measure})".split())


def _value_of(answer: Answer) -> float | str:
    if isinstance(answer, ChoiceAnswer):
        return answer.choice
    return answer.noul if isinstance(answer, NoulAnswer) else answer.score


def _beneath(value: float, bar: float) -> str:
    """Two decimals, unless rounding would lift a near miss to the bar."""
    return f"{value:g}" if value < bar <= round(value, 2) else f"{value:.2f}"
