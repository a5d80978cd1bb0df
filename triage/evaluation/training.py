"""What the backend learns before it is measured."""

from collections.abc import Iterable, Sequence

from judgments import LocalBackend, Questions
from judgments.learning import Example
from triage.criteria.files import STARTER, read_criteria
from triage.criteria.starter_examples import read_starter_examples
from triage.evaluation.rows import Row
from triage.text import text_digest


def split(rows: Sequence[Row], share: float) -> tuple[list[Row], list[Row]]:
    """Rows to learn from, and `share` to hold out. Copies of a text stay on one side."""
    learning: list[Row] = []
    held_out: list[Row] = []
    for row in rows:
        draw = int(text_digest(row.state)[:8], 16) / 16**8
        (held_out if draw < share else learning).append(row)
    return learning, held_out


def starter_rows(questions: Questions) -> list[Row]:
    """A new install has examples for the starter criteria, so those that are asked get them."""
    starter = read_criteria(STARTER.read_bytes()).questions
    keys = {key for key, question in questions.items() if starter.get(key) == question}
    return [
        Row(text, kept)
        for text, answers in read_starter_examples()
        if (kept := {key: outcome for key, outcome in answers.items() if key in keys})
    ]


def teach(backend: LocalBackend, questions: Questions, rows: Iterable[Row]) -> LocalBackend:
    examples = [Example(backend.embed(row.state), row.answers) for row in rows]
    return backend.with_learned(backend.learn(questions, examples).learned)
