"""Answers and their confidence. Every backend's answers are checked by `build_answer`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from judgments.errors import InvalidAnswer
from judgments.questions import Choice, Noul, Question, Wording

# Hosted services round each probability to two decimals.
ROUNDING = 0.005
DECIMALS = 4


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class NoulAnswer(_Frozen):
    type: Literal["noul"] = "noul"
    noul: float

    @property
    def confidence(self) -> float:
        return round(abs(2 * self.noul - 1), DECIMALS)

    @property
    def probabilities(self) -> dict[str, float]:
        return {"true": self.noul, "false": round(1 - self.noul, DECIMALS)}

    @property
    def outcome(self) -> str:
        return "true" if self.noul >= 0.5 else "false"


class ChoiceAnswer(_Frozen):
    type: Literal["choice"] = "choice"
    choice: str
    confidence: float
    probabilities: dict[str, float]

    @property
    def outcome(self) -> str:
        return self.choice


class ScoreAnswer(_Frozen):
    type: Literal["score"] = "score"
    score: float
    confidence: float
    legend: dict[str, Wording]
    probabilities: dict[str, float]

    @property
    def outcome(self) -> str:
        """The likeliest level. The score is a mean, and can fall on a level that is unlikely."""
        return max(self.probabilities, key=self.probabilities.__getitem__)


Answer = Annotated[NoulAnswer | ChoiceAnswer | ScoreAnswer, Field(discriminator="type")]


class Usage(_Frozen):
    input_tokens: int = 0
    output_tokens: int = 0


class Result(_Frozen):
    """One judgment. `model` names the version that answered.

    The local backend adds the state's `embedding`, to keep for learning.
    """

    model: str
    answers: dict[str, Answer]
    usage: Usage = Usage()
    request_id: str | None = Field(default=None, exclude=True)
    embedding: bytes | None = Field(default=None, exclude=True, repr=False)

    def dump_answers(self) -> dict[str, Any]:
        return {key: answer.model_dump() for key, answer in self.answers.items()}


def build_answer(
    question: Question, probabilities: Mapping[str, float], *, choice: str | None = None
) -> Answer:
    """Makes the answer from a probability for each of `question.outcomes`.

    `choice` is a backend's own winner, which rounding may have pushed just below another option.
    """
    shares = _normalise(question, probabilities)
    if isinstance(question, Noul):
        return NoulAnswer(noul=round(shares["true"], DECIMALS))
    rounded = {outcome: round(share, DECIMALS) for outcome, share in shares.items()}
    ordered = list(shares.values())
    if isinstance(question, Choice):
        return ChoiceAnswer(
            choice=_winner(shares, choice),
            confidence=round(choice_confidence(ordered), DECIMALS),
            probabilities=rounded,
        )
    return ScoreAnswer(
        score=round(sum(level * share for level, share in enumerate(ordered)), DECIMALS),
        confidence=round(score_confidence(ordered), DECIMALS),
        legend=dict(zip(question.outcomes, question.criteria, strict=True)),
        probabilities=rounded,
    )


def choice_confidence(shares: Sequence[float]) -> float:
    """How far the winner stands above chance."""
    chance = 1 / len(shares)
    return 1.0 if len(shares) == 1 else max(0.0, (max(shares) - chance) / (1 - chance))


def score_confidence(shares: Sequence[float]) -> float:
    """How closely the levels gather round the likeliest, compared with an even spread."""
    levels = len(shares)
    if levels == 1:
        return 1.0
    mode = shares.index(max(shares))
    spread = sum(share * abs(level - mode) for level, share in enumerate(shares))
    return max(0.0, 1 - spread / (levels * levels // 4 / levels))


def _normalise(question: Question, probabilities: Mapping[str, float]) -> dict[str, float]:
    outcomes = question.outcomes
    _require_offered(outcomes, *probabilities)
    if not all(0 <= share <= 1 for share in probabilities.values()):
        raise InvalidAnswer("The backend gave a probability outside 0 to 1.")
    total = float(sum(probabilities.values()))
    if total == 0 or abs(total - 1) > ROUNDING * (len(outcomes) + 2):
        raise InvalidAnswer(f"The backend's probabilities add up to {total:.2f}, not 1.")
    return {outcome: float(probabilities.get(outcome, 0)) / total for outcome in outcomes}


def _winner(shares: dict[str, float], named: str | None) -> str:
    likeliest = max(shares, key=shares.__getitem__)
    if named is None:
        return likeliest
    _require_offered(list(shares), named)
    if shares[likeliest] - shares[named] > 10 * ROUNDING:
        raise InvalidAnswer("The backend's choice contradicts its own probabilities.")
    return named


def _require_offered(outcomes: Sequence[str], *named: str) -> None:
    if unknown := sorted(set(named).difference(outcomes)):
        raise InvalidAnswer(
            "The backend named an unknown option.", detail=f"Not offered: {', '.join(unknown)}"
        )
