"""Takes one customer's details out of a text, before it is used for another.

It goes by patterns and by what that customer wrote, so it can miss. The agent reads the rest.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from triage.assist.privacy.people import (
    GREETING,
    last_words_of,
    mentioned_in,
    names_in,
    names_of,
    without_addresses,
    without_names,
)
from triage.tickets.terms import fold

_LINK = re.compile(r"https?://\S*[^\s.,;:)]")
_STREET = re.compile(
    r"\b\d{1,5}\w?,? (?:[A-Z][\w'-]*+ ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Close|Court|Place|Square|Boulevard|Blvd)\b"
    r"(?:,? [A-Z\d][\w-]*+){0,5}"
    r"|\b\w{1,30}(?:straße|strasse|str\.|weg|platz|gasse) \d+\w?(?:,? \d{4,5} [\w-]++)?"
)
# Phones, orders, cards, and a card's last digits.
_NUMBER = re.compile(r"(?<![\w-])[+(]?[\w-]*?\d(?:[ ()./-]{0,2}\d){3,}+\w*+")
# Two or more words with capitals or digits: a person, a company or a place.
_PROPER = re.compile(r"\b(?!(?:The|An|My|Our|Your) )[^\W_a-z][\w'’-]++(?: [^\W_a-z][\w'’-]*+)++")


def without_details(answer: str, *, people: Sequence[str], wrote: Sequence[str], known: str) -> str:
    """`people` wrote the texts in `wrote`. What the new customer wrote is `known`, and may stay."""
    theirs, known = fold(" ".join(" ".join(wrote).split())), fold(known)
    names = names_of(*people) | mentioned_in(answer) | names_in(*wrote) | last_words_of(*wrote)

    def link(found: re.Match[str]) -> str:
        return "[link]" if re.search(r"[?@\d]|\w{20}", found[0]) else found[0]

    def number(found: re.Match[str]) -> str:
        return found[0] if fold(found[0]) in known else "[number]"

    def proper(found: re.Match[str]) -> str:
        # Pair by pair, since the run may begin with the first word of a sentence.
        words = found[0].split()
        for at, pair in enumerate(pairwise(fold(word) for word in found[0].split())):
            if " ".join(pair) in theirs and " ".join(pair) not in known:
                words[at : at + 2] = ["[name]", "[name]"]
        return " ".join(words)

    answer = without_addresses(_LINK.sub(link, answer))
    answer = _STREET.sub("[address]", GREETING.sub(r"\1[name]", answer))
    return without_names(_PROPER.sub(proper, _NUMBER.sub(number, answer)), names)
