"""Tells a writer's own words from the mail that they quote or forward. In doubt, the text goes."""

import re

from triage.assist.privacy.people import GREETING, SALUTATION, SIGN_OFF, readable
from triage.mail.parsing import without_quotes
from triage.mail.parsing.quotes import FORWARDED

_HEADERS = re.compile(r"^\W{0,3}(?:From|Von|De): ?.*\n\W{0,3}\w[\w -]{0,15}:", re.M)
_ATTRIBUTION = re.compile(r"^.*(?:@|\d:\d\d).*\b(?:wrote|schrieb|a écrit|escribió).*:\s*$")
_PEOPLE = re.compile(r"\W{0,3}(?:from|to|b?cc|reply-to|von|an|de|à|para) ?:", re.I)
_OTHER_HEADER = re.compile(
    r"\W{0,3}(?:date|sent|subject|gesendet|datum|betreff|envoyé|objet|enviado|asunto) ?:", re.I
)


def own_words(text: str, *, address: str = "") -> str:
    """Headers with the writer's `address` are a web form's, and begin no quote."""
    text = without_quotes(readable(text))
    lines, kept = text[: _forward_start(text, address)].split("\n"), []
    has_marked_quotes = any(map(_is_quoted, lines))
    for line in lines:
        begins_quote = len(line) < 300 and _ATTRIBUTION.match(line)
        if begins_quote and not has_marked_quotes:
            break
        if not (begins_quote or _is_quoted(line)):
            kept.append(line)
    return "\n".join(kept).strip()


def forwarded_mail(text: str, *, address: str = "") -> tuple[list[str], str]:
    """Of the first mail that a text forwards: who is in its headers, and its writer's words."""
    text = readable(text)
    lines = [line.lstrip("> ") for line in text[_forward_start(text, address) :].split("\n")]
    people = []
    for at, line in enumerate(lines):
        # A long list of recipients goes on in the next line.
        if _PEOPLE.match(line) or (at and "@" in line and _PEOPLE.match(lines[at - 1])):
            people.append(line.split(":", 1)[-1])
        elif line.strip() and not (_OTHER_HEADER.match(line) or _announces_forward(line)):
            return people, own_words("\n".join(lines[at:]))
    return people, ""


def gist_of(text: str) -> str:
    """Without its greeting and its signature."""
    return _ungreeted(unsigned(text))


def unsigned(text: str) -> str:
    """“Thanks!” straight after the greeting ends nothing."""
    signature = SIGN_OFF.search(text, len(text) - len(_ungreeted(text)) + 1)
    return text[: signature.start() if signature else None].strip()


def _ungreeted(text: str) -> str:
    return SALUTATION.sub("", GREETING.sub("", text)).lstrip(",.!:—– \n")


def _forward_start(text: str, address: str) -> int:
    headers = _HEADERS.finditer(text)
    starts = [each.start() for each in headers if not (address and address in each[0].casefold())]
    starts += [line.start() for line in re.finditer(".+", text) if _announces_forward(line[0])]
    return min(starts, default=len(text))


def _announces_forward(line: str) -> bool:
    return len(line) < 60 and bool(FORWARDED.search(line))


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")
