"""Takes from a reply the earlier mail that it quotes. In doubt, the text stays."""

import re
from functools import cache
from itertools import dropwhile, islice

from mailparser_reply import EmailMessage  # type: ignore[import-untyped]

# The library's patterns take cubic time, so they see only the start of the first lines.
LINES_SEARCHED = 300
LINE_SEARCHED = 200
LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pl", "sv", "da", "cs", "ja", "ko", "zh")
FORWARDED = re.compile(r"forwarded message|weitergeleitete nachricht|message transféré", re.I)


def without_quotes(text: str) -> str:
    lines = text.split("\n")
    start, end = _quote_header(lines)
    above, below = lines[:start], lines[end:]
    if FORWARDED.search("\n".join(above[-3:])):
        return text
    if any(map(_is_quoted, islice(filter(str.strip, below), 3))):
        # What follows the quote is a signature, or the whole answer.
        after = list(dropwhile(_is_quoted_or_blank, below))
        if any(map(_is_quoted, after)):
            return text  # The answers stand between the questions.
        above += after
    kept = list(dropwhile(_is_quoted_or_rule, reversed(above)))
    return "\n".join(reversed(kept)).strip() or text


def _quote_header(lines: list[str]) -> tuple[int, int]:
    """The first line of “On Monday, Pat wrote:” or its like, and the line after its last."""
    searched = "\n".join(line.strip()[:LINE_SEARCHED] for line in lines[:LINES_SEARCHED])
    for found in _header_pattern().finditer(searched):
        # Unlike “On the form I wrote:”, a real one has a time, an address or a rule.
        if re.search(r"\d:\d\d|@|-----", found[0]):
            start = found.end() - len(found[0].lstrip())
            return searched.count("\n", 0, start), searched.count("\n", 0, found.end()) + 1
    return len(lines), len(lines)


@cache
def _header_pattern() -> re.Pattern[str]:
    pattern: re.Pattern[str] = EmailMessage(text="", languages=list(LANGUAGES)).HEADER_REGEX
    return pattern


def _is_quoted(line: str) -> bool:
    return line.startswith(">")


def _is_quoted_or_blank(line: str) -> bool:
    return _is_quoted(line) or not line.strip()


def _is_quoted_or_rule(line: str) -> bool:
    return _is_quoted(line) or not line.strip(" \t_-")
