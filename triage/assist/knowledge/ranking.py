"""Joins word matching with meaning. Plain arithmetic, with no database."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judgments.embeddings import Floats
from triage.similarity.sketching import STEM_LENGTH, likeness
from triage.tickets.terms import MAX_TERM_LENGTH, fold, is_unspaced, terms_in

# So many tickets are read whole, from each way to shortlist them.
SHORTLIST = 30
CODE_WEIGHT = 0.3
# So many texts are imagined beside the real ones, since a handful says little of what is rare.
UNSEEN_TEXTS = 10

# As in ERR-4012, E42 and 0x8007. A bare number is more often an amount or a date.
_CODE = re.compile(r"\b(?:[a-z]++[-_]?|\d++[a-z]++)\d{2}[a-z\d]*", re.ASCII)
_CODE_MARK = "#"


class Text(NamedTuple):
    """What is compared. Without a sketch of its meaning, a text is matched on its words."""

    stems: str
    sketch: bytes | None = None


class Balance(NamedTuple):
    """What words add to the cosine of two meanings, and the least scores that fit."""

    words_weight: float
    least: float
    least_by_words: float
    most_behind_best: float = 0.1


# docs/measurements.md has what these find and miss. Tickets are worded more like each other than
# like any article, so among them shared words say little.
FOR_ARTICLES = Balance(words_weight=0.25, least=0.58, least_by_words=0.1)
FOR_TICKETS = Balance(words_weight=0.03, least=0.72, least_by_words=0.2)


def stems_of(text: str) -> str:
    """With spaces between them. Thousands of lists would keep the garbage collector busy."""
    codes = [re.sub("[-_]", "", code)[:MAX_TERM_LENGTH] for code in _CODE.findall(fold(text))]
    stems = [term[:STEM_LENGTH] if term.isalpha() else term for term in terms_in(text)]
    return " ".join(dict.fromkeys(stems + [_CODE_MARK + code for code in codes]))


def rank(query: Text, texts: Sequence[Text], balance: Balance) -> list[int]:
    """The places of the texts that fit, best first. Of equals, the earlier comes first."""
    words, codes = _word_scores(query, texts)
    margins = words - balance.least_by_words
    if query.sketch and (sketches := {at: t.sketch for at, t in enumerate(texts) if t.sketch}):
        (cosines,), places = likeness([query.sketch], list(sketches.values())), list(sketches)
        margins[places] = cosines + balance.words_weight * words[places] - balance.least
    margins += CODE_WEIGHT * codes
    bar = max(0, margins.max(initial=0) - balance.most_behind_best)
    return [int(at) for at in np.argsort(-margins.round(5), kind="stable") if margins[at] >= bar]


def nearest(sketch: bytes, others: Sequence[bytes], *, limit: int) -> list[int]:
    """The places of a shortlist, for when there are too many texts to read the words of each."""
    (cosines,) = likeness([sketch], others)
    return [int(at) for at in np.argsort(-cosines, kind="stable")[:limit]]


def _word_scores(query: Text, texts: Sequence[Text]) -> tuple[Floats, Floats]:
    """For each text, a cosine in which rare words count most, and the rarest code it shares."""
    sums, rarest = np.zeros((2, len(texts)), np.float32)
    total, whole = len(texts) + UNSEEN_TEXTS, 0.0
    for stem, places in _places_by_stem(query, texts).items():
        rarity = math.log(total / max(len(places), 1), total)
        weight = rarity * _weight(stem)
        sums[places] += weight
        whole += weight
        if stem.startswith(_CODE_MARK):
            rarest[places] = rarest[places].clip(min=rarity)
    sizes = np.array([text.stems.count(" ") + 1 for text in texts], np.float32)
    return sums / np.sqrt(sizes * whole).clip(min=1e-3), rarest


def _places_by_stem(query: Text, texts: Sequence[Text]) -> dict[str, list[int]]:
    """For each of the query's stems, the texts that have it too."""
    places: dict[str, list[int]] = {stem: [] for stem in query.stems.split()}
    wanted = set(places)
    for at, text in enumerate(texts):
        for stem in wanted.intersection(text.stems.split()):
            places[stem].append(at)
    return places


def _weight(stem: str) -> float:
    """Articles seldom say “my” or “can”, so rarity alone would take those for telling words."""
    letters = 3 * len(stem) - 2 if is_unspaced(stem) else len(stem)
    return ((min(letters, STEM_LENGTH) - 1) / (STEM_LENGTH - 1)) ** 2
