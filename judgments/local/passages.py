"""Finds the part of a text that asks for something. The models read only that part."""

import re
import textwrap

import numpy as np

from judgments.embeddings import Floats
from judgments.local.encoding import Encoders
from judgments.local.runtime import MAX_TOKENS

# A text up to this long is read whole.
SHORT_TOKENS = 160
PASSAGE_CHARACTERS = 160
FOOTER_CHARACTERS = 80
FOOTER_SIMILARITY = 0.76
# A passage that scores this far under the best one only blurs it.
MARGIN = 0.1

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")

_FOOTERS = (
    "This email is confidential and intended only for the named recipient. If you received it "
    "in error, notify the sender immediately and delete it.",
    "Any disclosure, copying or distribution of this message is prohibited. The company accepts "
    "no liability for viruses or for the views of the author.",
)
_REQUESTS = (
    "I need help with a problem. Can you please fix it?",
    "It does not work and I get an error.",
    "I was charged wrongly and want my money back.",
    "How can I change this in my account?",
    "Please send me a quote. What does it cost?",
    "I want to complain. My order or request has not been handled.",
)
_ASIDES = (
    "I hope you are well and had a nice weekend. The weather here has been lovely.",
    "Some background: our company was founded years ago, and the team has grown since.",
    "Last week we had a meeting, and then I went on holiday with my family.",
    "Thank you for your time. Kind regards, and have a nice day.",
    "2024-05-01 12:00:01 INFO worker started request id=42 status=200",
    _FOOTERS[0],
)


class Passages:
    """Compares passages with a few sentences of each kind, by meaning and so in any language."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._footers = self._gists(_FOOTERS)
        self._asking = self._gists(_REQUESTS).mean(axis=0) - self._gists(_ASIDES).mean(axis=0)

    def focus(self, text: str) -> str:
        text = self._without_footers(text)
        if self._encoders.count_tokens(text) <= SHORT_TOKENS:
            return text
        passages = _split(text)
        scores = self._gists(passages) @ self._asking
        kept, room = [], MAX_TOKENS
        for index in np.argsort(-scores):
            if room > 0 and scores[index] > scores.max() - MARGIN:
                room -= self._encoders.count_tokens(passages[index])
                kept.append(index)
        return "\n".join(passages[index] for index in sorted(kept))

    def _without_footers(self, text: str) -> str:
        first, *rest = text.split("\n\n")
        return "\n\n".join([first, *(each for each in rest if not self._is_footer(each))])

    def _is_footer(self, paragraph: str) -> bool:
        return len(paragraph) >= FOOTER_CHARACTERS and bool(
            (self._footers @ self._encoders.gist(paragraph)).max() > FOOTER_SIMILARITY
        )

    def _gists(self, texts: tuple[str, ...] | list[str]) -> Floats:
        return np.array([self._encoders.gist(text) for text in texts])


def _split(text: str) -> list[str]:
    """Whole sentences, with short ones joined to their neighbours in the paragraph."""
    passages: list[str] = []
    for paragraph in text.split("\n\n"):
        room = 0
        for sentence in _SENTENCE_END.split(paragraph):
            for piece in textwrap.wrap(sentence, 2 * PASSAGE_CHARACTERS):
                if len(piece) < room:
                    passages[-1] += f" {piece}"
                else:
                    passages.append(piece)
                room = PASSAGE_CHARACTERS - len(passages[-1])
    return passages
