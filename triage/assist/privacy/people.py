"""Finds the names in a text, and blanks names and mail addresses."""

import re
from collections.abc import Iterable

from triage.tickets.terms import fold

LONGEST_READ = 20_000

_HELLO = (
    r"(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|thanks|thank you|hallo|liebe[r]?"
    r"|sehr geehrte[r]?|guten tag|bonjour|salut|cher|chère|hola|estimad[oa]|ciao|gentile|olá|beste)"
)
# The groups are the greeting and the name. “Hi, please try again.” names nobody.
GREETING = re.compile(
    rf"\A\s*+({_HELLO},? )(?!(?i:there|again|for|you|so|very|all|and|a)\b)"
    r"((?:(?:Mrs?|Ms|Dr)\. )?(?:(?:[^\s,.!:—–]++ ?){1,3}(?=,[ \t]*\n)|\[name\]"
    r"|[^\W\d][\w'’-]*+(?:(?: and| und| &)? [^\W\da-z][\w'’-]*+){0,3}))(?= ?(?:[,.!:—–\n-]|$))"
)
SALUTATION = re.compile(rf"\A\s*+(?!{_HELLO}\b)((?:[^\W\d_a-z][\w'.-]++ ?){{1,3}}),[ \t]*\n")
SIGN_OFF = re.compile(
    r"^[ \t]*(?:--|(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|thank you|best|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:\w+ ){0,2}grüßen?|cordialement|saludos)"
    r"[ \t]*+(?:[,.!]?[ \t]*+\n\s*|, )([^\n]{1,40})(?<!\w\w[.!?:])$",
    re.I | re.M,
)
_LAST_WORDS = re.compile(
    r"(?:\n|(?i:thanks|regards|cheers), )(?=.{2,40}\s*\Z)"
    r"([A-Z]\w++(?: [A-Z]\w++){0,2})(?=[,.]|\s*\Z| from | and )"
)
_NAMED = re.compile(
    r"\b(?:(?i:my name is|name:|I am|I'm)|Mr\.?|Mrs\.?|Ms\.?|Dr\.?|Herr|Frau"
    r"|[Tt]his is(?= (?:[^\W\d_a-z][\w'-]++ ?){1,3}(?:[,.!\n]|from|and|$)))"
    r" ((?:[^\W\d_a-z][\w'-]++ ?){1,3})"
)
_MAILBOX = re.compile(r"\b((?:[^\W\d_a-z][\w'.-]{1,30}+,? ){1,3})\"? ?<[^<>\s]{1,64}@")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_NAMES = frozenset(
    _WORD.findall(
        "account accounts admin again all am and at billing contact customer dr everyone for from "
        "hello help info it madam mail mr mrs ms my name no noreply of office on orders pm reply "
        "sales sent service sir support team thank thanks the there to we you your"
    )
)


def readable(text: str) -> str:
    return text[:LONGEST_READ].replace("\r\n", "\n")


def names_of(*people: str) -> set[str]:
    """The words that name “Pat Doe <p.doe@example.com>”: pat and doe."""
    without_domains = re.sub(r"@\S+", " ", " ".join(person[:500] for person in people))
    return set(_WORD.findall(fold(without_domains))) - _NOT_NAMES


def names_in(*texts: str) -> set[str]:
    """Whom the texts mention, and who signs them under a sign-off."""
    return mentioned_in(*texts) | _found(texts, SIGN_OFF)


def mentioned_in(*texts: str) -> set[str]:
    """Whom the texts greet, introduce or quote."""
    return _found(texts, GREETING, SALUTATION, _NAMED, _MAILBOX)


def last_words_of(*texts: str) -> set[str]:
    """A customer often signs with a bare name. It may as well be any word with a capital."""
    return _found(texts, _LAST_WORDS)


def _found(texts: Iterable[str], *patterns: re.Pattern[str]) -> set[str]:
    """Each pattern's last group is the name."""
    matches = (each for text in texts for by in patterns for each in by.finditer(readable(text)))
    return names_of(*(each.groups()[-1] for each in matches))


def without_addresses(text: str, *, but: str = "") -> str:
    return _ADDRESS.sub(lambda found: found[0] if found[0].casefold() == but else "[address]", text)


def without_names(text: str, names: Iterable[str]) -> str:
    names = set(names)
    for name in names:
        if name == name.upper():  # A script without case may have no spaces either.
            text = text.replace(name, "[name]")

    def blank(word: re.Match[str]) -> str:
        # “Will” is a name, and “will” is not.
        return "[name]" if fold(word[0]) in names and not word[0].islower() else word[0]

    return re.sub(r"\[name\](?:[ -]\[name\])+", "[name]", _WORD.sub(blank, text))
