"""Finds the part of a text that asks for something. The models read only that part."""

import re
import textwrap
from typing import NamedTuple

import numpy as np

from judgments.embeddings import Floats
from judgments.local.encoding import Encoders
from judgments.local.runtime import MAX_TOKENS
from judgments.tickets import SENTENCE_END

# A text up to this long is read whole.
SHORT_TOKENS = 40
# So is one that fits the models and scores this much as a whole.
PLAIN_REQUEST = 0.005
PASSAGE_CHARACTERS = 100
MAX_PARAGRAPHS = 40
# An aside scores under this, and at least the margin under the best passage.
ASIDE = -0.01
MARGIN = 0.04
FOOTER_SIMILARITY = 0.72
# A shorter sentence says too little to tell whether it belongs to a footer.
TELLING_BYTES = 25

# A line that goes on in lower case, or is long and has no full stop, was only wrapped.
_LINE_END = re.compile(r"(?<!\n)(?=\n\n)|(?<!\n)(?<!.{50}[\w,])(?=\n(?![a-z]))")

_FOOTERS = (
    "This email is confidential and intended only for the named recipient.",
    "If you received this message in error, notify the sender immediately and delete it.",
    "Any disclosure, copying, use or distribution of this message is prohibited.",
    "This message and its attachments may contain legally privileged information.",
    "The company accepts no liability for viruses or for the views of the author.",
)
_LIKE_FOOTERS = (
    "I received a confidential email that was meant for another customer.",
    "Please delete my account and my personal data immediately.",
    "I got a suspicious message from you, and I think it has a virus.",
    "I did not receive your email. Please send it again and notify me.",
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


class Focus(NamedTuple):
    """The part of a text that is read, and its embedding."""

    text: str
    views: Floats


class Passages:
    """Compares passages with a few sentences of each kind, by meaning and so in any language."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._footers = encoders.gists(_FOOTERS)
        self._like_footers = encoders.gists(_LIKE_FOOTERS)
        requests, asides = encoders.gists(_REQUESTS), encoders.gists(_ASIDES)
        self._asking = requests.mean(axis=0) - asides.mean(axis=0)

    def focus(self, text: str) -> Focus:
        if self._encoders.count_tokens(text) > SHORT_TOKENS:
            return self._request_in(self._without_footer(text))
        # So short a text seldom has a footer, and is embedded during the search for one.
        views = self._encoders.start_embedding(text)
        bare = self._without_footer(text)
        return Focus(text, views()) if bare == text else self._embedded(bare)

    def _request_in(self, text: str) -> Focus:
        tokens = self._encoders.count_tokens(text)
        if tokens > MAX_TOKENS:
            return self._embedded(self._without_asides(text))
        # Most texts stay whole, so embedding first saves a run for each of their passages.
        whole = self._embedded(text)
        if tokens <= SHORT_TOKENS or whole.views[0] @ self._asking >= PLAIN_REQUEST:
            return whole
        asked = self._without_asides(text)
        return whole if asked == text else self._embedded(asked)

    def _embedded(self, text: str) -> Focus:
        return Focus(text, self._encoders.embed(text))

    def _without_asides(self, text: str) -> str:
        passages = _split(text)
        if len(passages) < 2:
            return text
        scores = self._encoders.gists(passages) @ self._asking
        bar = min(ASIDE, scores.max() - MARGIN)
        kept: list[int] = []
        room = MAX_TOKENS
        for index in np.argsort(-scores):
            tokens = self._encoders.count_tokens(passages[index])
            if not kept or (tokens <= room and scores[index] > bar):
                room -= tokens
                kept.append(index)
        if len(kept) == len(passages):
            return text
        return "\n".join(passages[index] for index in sorted(kept))

    def _without_footer(self, text: str) -> str:
        """Walks back from the end, dropping lines for as long as they read like a legal footer."""
        first, *lines = _LINE_END.split(text)
        short: list[str] = []
        kept, ending = len(lines), []
        for index, line in reversed(list(enumerate(lines))):
            sentences = SENTENCE_END.split(line)
            telling = next((each for each in sentences if len(each.encode()) >= TELLING_BYTES), "")
            if not telling:
                short.insert(0, line)
            elif self._is_footer(telling):
                kept, ending = index, list(short)
            else:
                break
        return "".join([first, *lines[:kept], *ending])

    def _is_footer(self, sentence: str) -> bool:
        (gist,) = self._encoders.gists([sentence])
        bar = max(FOOTER_SIMILARITY, (self._like_footers @ gist).max())
        return bool((self._footers @ gist).max() > bar)


def _split(text: str) -> list[str]:
    """Whole sentences, with short ones joined to their neighbours in the paragraph."""
    passages: list[str] = []
    paragraphs = text.split("\n\n")
    # Each passage costs a run, so a heap of tiny paragraphs is read as one.
    for paragraph in paragraphs if len(paragraphs) <= MAX_PARAGRAPHS else [text]:
        room = 0
        for sentence in SENTENCE_END.split(paragraph):
            for piece in textwrap.wrap(sentence, 4 * PASSAGE_CHARACTERS):
                if len(piece) < room:
                    passages[-1] += f" {piece}"
                else:
                    passages.append(piece)
                room = PASSAGE_CHARACTERS - len(passages[-1])
    return passages
