"""Takes other people out of a text before a chat model reads it. In doubt, the text goes."""

import re
from collections.abc import Iterable

from triage.mail.parsing import without_quotes
from triage.mail.parsing.quotes import FORWARDED

LONGEST_READ = 20_000

_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_GREETING = re.compile(
    r"\A\s*(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|liebe[r]?|guten tag"
    r"|sehr geehrte[r]?|bonjour|salut|hola|estimad[oa]|ciao|gentile|olá|beste)\b"
    r",? ?((?:(?:mrs?|ms|dr)\. )?[^\n,.!:—–]{0,50})(?:[,.!:—–]|$)",
    re.I | re.M,
)
_SIGN_OFF = re.compile(
    r"^[ \t]*(?:--|(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|thank you|best|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:\w+ ){0,2}grüßen?|cordialement|saludos)"
    r"[ \t]*+(?:[,.!]?[ \t]*+\n\s*|, )([^\n]{1,40})$",
    re.I | re.M,
)
_NAMED = re.compile(
    r"\b(?:(?i:my name is|name:|this is|I am|I'm)|Mr\.?|Mrs\.?|Ms\.?|Dr\.?|Herr|Frau)"
    r" ((?:[^\W\d_a-z][\w'-]++ ?){1,3})"
)
_SALUTATION = re.compile(r"\A\s*+((?:[^\W\d_a-z][\w'.-]++ ?){1,3}),[ \t]*\n")
_HEADERS = re.compile(r"^\W{0,3}(?:From|Von|De): ?.*\n\W{0,3}\w[\w -]{0,15}:", re.M)
_ATTRIBUTION = re.compile(r"^.*(?:@|\d:\d\d).*\b(?:wrote|schrieb|a écrit|escribió).*:\s*$")
_MAILBOX = re.compile(r"\b((?:[^\W\d_a-z][\w'.-]{1,30}+,? ){1,3})\"? ?<[^<>\s]{1,64}@")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_NAMES = frozenset(
    _WORD.findall(
        "account accounts admin again all am and at billing contact customer dr everyone for from "
        "hello help info it madam mail mr mrs ms my name no noreply of office on orders pm reply "
        "sales sent service sir support team thank thanks the there to we you your"
    )
)


def names_of(person: str) -> set[str]:
    """The words that name “Pat Doe <p.doe@example.com>”: pat and doe."""
    without_domains = re.sub(r"@\S+", " ", person[:500])
    return set(_WORD.findall(without_domains.casefold())) - _NOT_NAMES


def names_in(text: str) -> set[str]:
    """Whom a text greets, introduces or quotes, and who signs it."""
    text = _readable(text)
    found = [
        *(_GREETING.findall(text) + _SALUTATION.findall(text)),
        *(_SIGN_OFF.findall(text) + _NAMED.findall(text) + _MAILBOX.findall(text)),
    ]
    return set().union(*map(names_of, found))


def own_words(text: str, *, address: str = "") -> str:
    """Without quoted or forwarded mail. Headers with the writer's `address` are a web form's."""
    text = without_quotes(_readable(text))
    for headers in _HEADERS.finditer(text):
        if not (address and address in headers[0].casefold()):
            text = text[: headers.start()]
            break
    lines, kept = text.split("\n"), []
    has_marked_quotes = any(map(_is_quoted, lines))
    for line in lines:
        begins_quote = len(line) < 300 and _ATTRIBUTION.match(line)
        if (len(line) < 60 and FORWARDED.search(line)) or (begins_quote and not has_marked_quotes):
            break
        if not (begins_quote or _is_quoted(line)):
            kept.append(line)
    return "\n".join(kept).strip()


def without_people(text: str, names: Iterable[str], *, but: str = "") -> str:
    """Blanks these names, and every mail address `but` one."""
    text = _ADDRESS.sub(lambda found: found[0] if found[0].casefold() == but else "[address]", text)
    names = set(names)
    for name in names:
        if name == name.upper():  # A script without case may have no spaces either.
            text = text.replace(name, "[name]")

    def blank(word: re.Match[str]) -> str:
        # “Will” is a name, and “will” is not.
        return "[name]" if word[0].casefold() in names and not word[0].islower() else word[0]

    return _WORD.sub(blank, text)


def gist_of(answer: str) -> str:
    """An answer to someone else, without its greeting, its signature or whomever it names."""
    text = _SALUTATION.sub("", _GREETING.sub("", own_words(answer), count=1))
    if signature := _SIGN_OFF.search(text.strip(), 1):
        text = text.strip()[: signature.start()]
    return without_people(text, names_in(answer)).strip()


def _readable(text: str) -> str:
    return text[:LONGEST_READ].replace("\r\n", "\n")


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")
