"""The three kinds of question, and their wire shape."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AliasPath, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from judgments.errors import InvalidRequest

MAX_OPTIONS = 255
MAX_LEVELS = 10

Wording = str | dict[str, Any] | list[Any]

_CONFIG = ConfigDict(
    extra="forbid", validate_by_name=True, validate_default=True, hide_input_in_errors=True
)


@dataclass(frozen=True, config=_CONFIG)
class Noul:
    """Yes or no."""

    instructions: Wording | None = None
    when_true: Wording | None = Field(default=None, validation_alias=AliasPath("criteria", "true"))
    when_false: Wording | None = Field(
        default=None, validation_alias=AliasPath("criteria", "false")
    )
    type: Literal["noul"] = "noul"

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_criteria(cls, wire: Any) -> Any:
        if isinstance(wire, dict) and wire.get("criteria") in (None, {}):
            return {name: part for name, part in wire.items() if name != "criteria"}
        return wire

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.instructions or self.when_true or self.when_false):
            raise ValueError("a noul needs instructions, or a description of true or false")
        return self

    @property
    def outcomes(self) -> list[str]:
        return ["true", "false"]

    @property
    def criteria(self) -> dict[str, Wording]:
        sides = {"true": self.when_true, "false": self.when_false}
        return {side: wording for side, wording in sides.items() if wording}


@dataclass(frozen=True, config=_CONFIG)
class Choice:
    """Which option. `criteria` maps each option's key to its description."""

    instructions: Wording | None = None
    criteria: dict[str, Wording | None] = Field(default={}, min_length=1, max_length=MAX_OPTIONS)
    type: Literal["choice"] = "choice"

    @property
    def outcomes(self) -> list[str]:
        return list(self.criteria)


@dataclass(frozen=True, config=_CONFIG)
class Score:
    """Where on a scale. `criteria` describes the levels, lowest first."""

    instructions: Wording | None = None
    criteria: list[Wording] = Field(default=[], min_length=1, max_length=MAX_LEVELS)
    type: Literal["score"] = "score"

    @property
    def outcomes(self) -> list[str]:
        return [str(level) for level in range(len(self.criteria))]


Question = Noul | Choice | Score
Questions = Mapping[str, Question]
QuestionMap = Annotated[
    dict[str, Annotated[Question, Field(discriminator="type")]], Field(min_length=1)
]

_question_map: TypeAdapter[dict[str, Question]] = TypeAdapter(QuestionMap)


def parse_questions(wire: object) -> dict[str, Question]:
    try:
        return _question_map.validate_python(wire)
    except ValidationError as error:
        raise InvalidRequest(f"The questions are not valid. {describe_faults(error)}") from None


def dump_questions(questions: Questions) -> dict[str, Any]:
    return {key: _dump_question(question) for key, question in questions.items()}


def _dump_question(question: Question) -> dict[str, Any]:
    wire = {
        "type": question.type,
        "instructions": question.instructions,
        "criteria": question.criteria,
    }
    # Some servers refuse a null here, so an absent part is left out.
    return {name: part for name, part in wire.items() if part}


def describe_faults(error: ValidationError) -> str:
    """Names each fault and its place, without the input."""
    faults = ((".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors())
    return "; ".join(f"{place}: {message}" if place else message for place, message in faults)
