"""Reads a successful response. Servers disagree on confidence, so theirs is not used."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from judgments.answers import Answer, Result, Usage, build_answer
from judgments.errors import BackendUnavailable, InvalidAnswer
from judgments.questions import Noul, Question, Questions

REQUEST_ID_HEADER = "x-typesafe-request-id"


class _Response(BaseModel):
    model: str = Field(pattern=r"^[^\x00-\x1f]{1,200}$")
    answers: dict[str, Any]
    usage: dict[str, Any] | None = None


class _Answer(BaseModel):
    model_config = ConfigDict(strict=True)

    type: str
    noul: float | None = None
    choice: str | None = None
    score: float | None = None
    probabilities: dict[str, float] = {}


def read_result(questions: Questions, headers: Mapping[str, str], content: bytes) -> Result:
    try:
        response = _Response.model_validate_json(content)
    except ValidationError:
        # Usually a proxy's own page, or a response that was cut short.
        raise BackendUnavailable("The backend's response is not a System One result.") from None
    counts = {name: n for name, n in (response.usage or {}).items() if isinstance(n, int)}
    return Result(
        model=response.model,
        answers={
            key: _read_answer(key, question, response.answers.get(key))
            for key, question in questions.items()
        },
        usage=Usage(**counts),
        request_id=headers.get(REQUEST_ID_HEADER),
    )


def _read_answer(key: str, question: Question, wire: object) -> Answer:
    unusable = InvalidAnswer(f"The backend gave no usable answer to {key!r}.")
    try:
        answer = _Answer.model_validate(wire)
    except ValidationError:
        raise unusable from None
    if answer.type != question.type or getattr(answer, question.type) is None:
        raise unusable
    if answer.score is not None and not 0 <= answer.score < len(question.outcomes):
        raise unusable
    if isinstance(question, Noul) and answer.noul is not None:
        return build_answer(question, {"true": answer.noul, "false": 1 - answer.noul})
    return build_answer(question, answer.probabilities, choice=answer.choice)
