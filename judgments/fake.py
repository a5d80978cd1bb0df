"""A backend for tests of code that uses this library."""

from collections.abc import Mapping

from judgments.answers import Result, build_answer
from judgments.backend import State, check_request
from judgments.questions import Question, Questions

Script = bool | int | float | str | Mapping[str, float]


class FakeBackend:
    """Answers as scripted, by question key, and keeps each call in `calls`.

    A script is a certain outcome (`True`, `"billing"`, `2`), a noul's probability (`0.8`) or a
    probability for each outcome. A question with no script gets an even spread.
    """

    def __init__(self, **scripts: Script) -> None:
        self.scripts = scripts
        self.calls: list[tuple[State, Questions]] = []

    def ask(self, state: State, questions: Questions) -> Result:
        check_request(state, questions)
        self.calls.append((state, questions))
        answers = {
            key: build_answer(question, _probabilities(question, self.scripts.get(key)))
            for key, question in questions.items()
        }
        return Result(model="fake", answers=answers)


def _probabilities(question: Question, script: Script | None) -> Mapping[str, float]:
    match script:
        case None:
            return dict.fromkeys(question.outcomes, 1 / len(question.outcomes))
        case bool() | float():
            return {"true": float(script), "false": 1 - float(script)}
        case int() | str():
            return {str(script): 1.0}
        case _:
            return script
