"""How the local models read a reply.

Wording alone judges the starter criteria badly, so model-written sentences teach them. One rude
sentence is lost in the embedding of a long reply, so each is read alone and the worst one counts.
"""

import threading
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

from judgments import Backend, JudgmentError, LocalBackend, Question, Questions, Result, State
from judgments.tickets import SENTENCE_END
from judgments.wording import plain_text
from triage.assist.checks.starters import starter_criteria
from triage.background import in_background

EXAMPLES = Path(__file__).with_name("examples")
# Each file of examples, with the starter criteria that its sentences fail.
FAILS = {
    "fine": (),
    "rude": ("polite",),
    "promising": ("no_promise",),
    "rude_and_promising": ("polite", "no_promise"),
}
TAUGHT = ("polite", "no_promise")
MOST_PIECES = 80

_teaching = threading.Lock()


class ReplyBackend:
    """A starter criterion that has been reworded is judged like any other: by its new wording."""

    def __init__(self, local: LocalBackend) -> None:
        self._local = local

    def ask(self, state: State, questions: Questions) -> Result:
        taught = {name: key for name, each in questions.items() if (key := _starter_key(each))}
        others = {name: each for name, each in questions.items() if name not in taught}
        answers = dict(self._local.ask(state, others).answers) if others else {}
        readings = self._read(plain_text(state)) if taught else []
        for name, key in taught.items():
            found = (reading.answers[key] for reading in readings)
            answers[name] = min(found, key=lambda answer: answer.probabilities["true"])
        return Result(model=self._local.model, answers=answers)

    def teach_in_background(self, questions: Questions) -> None:
        """Once in each process. A check that comes sooner waits for what is left of it."""
        if any(map(_starter_key, questions.values())) and not _teaching.locked():
            in_background(self._teach_quietly, name="teach-checks")

    def _teach_quietly(self) -> None:
        with suppress(JudgmentError):  # A check meets it again, and tells the agent.
            self._taught()

    def _taught(self) -> Backend:
        with _teaching:
            return _teach(self._local)

    def _read(self, text: str) -> list[Result]:
        backend, questions = self._taught(), _taught_questions()
        return [backend.ask(piece, questions) for piece in _pieces(text)]


def _pieces(text: str) -> list[str]:
    """Sentences, joined to their neighbours only when there are very many."""
    sentences = [each for each in SENTENCE_END.split(text) if each.strip()] or [""]
    size = ceil(len(sentences) / MOST_PIECES)
    return [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]


def _starter_key(question: Question) -> str | None:
    return next((key for key, taught in _taught_questions().items() if taught == question), None)


def _taught_questions() -> Questions:
    starters = starter_criteria()
    return {key: starters[key].criterion.question for key in TAUGHT}


@cache
def _teach(local: LocalBackend) -> Backend:
    from judgments.learning import Example  # Brings in scipy, which most processes never need.

    examples = [
        Example(local.embed(line), {key: "false" if key in fails else "true" for key in TAUGHT})
        for name, fails in FAILS.items()
        for line in (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    ]
    return local.with_learned(local.learn(_taught_questions(), examples).learned)
