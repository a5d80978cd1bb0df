"""Takes one customer's details out of an answer, before it is offered for another.

It goes by patterns and by what that customer wrote, so it can miss. The agent reads the rest.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from triage.tickets.terms import fold

_LINK = re.compile(r"https?://\S*[^\s.,;:)]")
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)*")
_GREETING = re.compile(
    r"\A((?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|thanks|thank you|hallo|liebe[r]?"
    r"|sehr geehrte[r]?|guten tag|bonjour|cher|chère|hola|estimad[oa]|ciao|olá|beste),? )"
    r"(?!(?i:there|again|for|you|so|very|all)\b)"
    r"(?:(?:Mrs?|Ms|Dr)\. )?[^\W\d][\w'’-]*+(?: [^\W\da-z][\w'’-]*+){0,3}(?= ?(?:[,.!:—–\n-]|$))"
)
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
_WORD = re.compile(r"[^\W\d_]{2,}")
_SIGNED = re.compile(
    r"(?:(?i:my name is|this is|i am|i'm) |(?:\n|(?i:thanks|regards|cheers), )(?=.{2,40}\s*\Z))"
    r"([A-Z]\w++(?: [A-Z]\w++){0,2})(?=[,.]|\s*\Z| from | and )"
)


def without_details(answer: str, *, people: Sequence[str], wrote: Sequence[str], known: str) -> str:
    """`people` wrote the texts in `wrote`. What the new customer wrote is `known`, and may stay."""
    theirs, known = fold(" ".join(" ".join(wrote).split())), fold(known)
    names = _names(people, wrote)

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

    def name(found: re.Match[str]) -> str:
        return "[name]" if fold(found[0]) in names and not found[0].islower() else found[0]

    answer = _MAIL_ADDRESS.sub("[address]", _LINK.sub(link, answer))
    answer = _STREET.sub("[address]", _GREETING.sub(r"\1[name]", answer))
    answer = _WORD.sub(name, _PROPER.sub(proper, _NUMBER.sub(number, answer)))
    return re.sub(r"\[name\](?:[ -]\[name\])+", "[name]", answer)


def _names(people: Sequence[str], wrote: Sequence[str]) -> set[str]:
    """From “Pat Doe <pat.doe@example.com>”, and from how the texts are signed."""
    signed = [name for text in wrote for name in _SIGNED.findall(text)]
    named = [person.partition("@")[0] for person in people]
    return set(_WORD.findall(fold(" ".join(named + signed))))
