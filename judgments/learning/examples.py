"""What there is to learn from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgments.companion import applies_key
from judgments.questions import Choice, Question

Indices = NDArray[np.intp]

UNANSWERED = -1


class Example(NamedTuple):
    """A text's embedding, and a person's outcome for any of the questions, by key."""

    embedding: bytes
    answers: Mapping[str, str]


def read_targets(key: str, question: Question, examples: Sequence[Example]) -> Indices:
    """Each example's outcome as an index. "None of these" comes after a Choice's last option."""
    indices = {outcome: index for index, outcome in enumerate(question.outcomes)}
    companion = applies_key(key) if isinstance(question, Choice) else ""

    def target(answers: Mapping[str, str]) -> int:
        if answers.get(companion) == "false":
            return len(indices)
        return indices.get(answers[key], UNANSWERED) if key in answers else UNANSWERED

    return np.array([target(example.answers) for example in examples], np.intp)
