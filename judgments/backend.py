"""What a backend is, and what it may be asked."""

import json
from typing import Any, Protocol

from judgments.answers import Result
from judgments.errors import InvalidRequest
from judgments.questions import Question, Questions

State = str | dict[str, Any] | list[Any] | None


class Backend(Protocol):
    def ask(self, state: State, questions: Questions) -> Result:
        """Answers every question about the state in one call, or raises a `JudgmentError`."""
        ...


def check_request(state: object, questions: Questions) -> None:
    if not isinstance(state, str | dict | list | None):
        raise InvalidRequest(
            f"A state is a string, an object, an array or None, not {type(state).__name__}."
        )
    try:
        json.dumps(state, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidRequest(f"A state must be plain JSON data: {error}") from None
    if not questions:
        raise InvalidRequest("Ask at least one question.")
    for key, question in questions.items():
        if not isinstance(question, Question):
            raise InvalidRequest(f"Question {key!r} must be a Noul, a Choice or a Score.")
