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


def read_targets(
    key: str, question: Question, examples: Sequence[Example], row_of: Mapping[bytes, int]
) -> Indices:
    """Each row's newest outcome as an index. "None of these" comes after a Choice's last option."""
    indices = {outcome: index for index, outcome in enumerate(question.outcomes)}
    targets = np.full(len(row_of), UNANSWERED, np.intp)
    for embedding, answers in examples:
        if isinstance(question, Choice) and answers.get(applies_key(key)) == "false":
            targets[row_of[embedding]] = len(indices)
        elif answers.get(key) in indices:
            targets[row_of[embedding]] = indices[answers[key]]
    return targets
