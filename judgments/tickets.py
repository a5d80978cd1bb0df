"""The part of a ticket that a backend is asked about: no signature, and no more than it needs."""

import re
import textwrap

MAX_CHARACTERS = 8000
MAX_SUBJECT = 300
MAX_LINE = 1000

_SIGN_OFF = re.compile(
    r"^(?:--|(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks)|thank you|best|cheers"
    r"|(?:yours )?sincerely|(?:mit )?(?:\w+ )?gr(?:ü|ue)(?:ß|ss)en?|(?:bien )?cordialement"
    r"|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente|cumprimentos|\w+ saluti"
    r"|(?:met )?vriendelijke groet(?:en)?|pozdrawiam|с уважением|saygılarımla)[,.!]?$",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\w*\d\w*")
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:['’，、。][^\W\d_]*)*[,.!?！？]*(?!\S)")


def ticket_state(subject: str, body: str) -> str:
    lines = _without_signature([line.strip() for line in body.strip().splitlines()])
    return shorten("\n".join([subject.strip()[:MAX_SUBJECT], "", *lines]).strip())


def shorten(text: str) -> str:
    """Keeps a long text's prose, wherever it stands, before its logs, tables and repeats."""
    if len(text) <= MAX_CHARACTERS:
        return text
    lines = [piece for line in text.splitlines() for piece in _pieces(line)]
    # Lines of a log differ only in their numbers, so one stands for all.
    firsts = {_DIGITS.sub("", line): index for index, line in reversed(list(enumerate(lines)))}
    kept, room = [], MAX_CHARACTERS
    for index in sorted(firsts.values(), key=lambda index: _rank(lines, index)):
        if len(lines[index]) + 2 <= room:
            room -= len(lines[index]) + 2
            kept.append(index)
    return "\n".join(lines[index] for index in sorted(kept)).strip()


def _pieces(line: str) -> list[str]:
    return textwrap.wrap(line, MAX_LINE) if len(line) > MAX_LINE else [line]


def _rank(lines: list[str], index: int) -> tuple[bool, int]:
    """Prose first. Among equals, the two ends, where people put what they want."""
    line = lines[index]
    is_prose = sum(map(len, _WORD.findall(line))) >= 0.55 * len(line)
    return not is_prose, min(index, len(lines) - 1 - index)


def _without_signature(lines: list[str]) -> list[str]:
    """Drops the short lines after a sign-off. A postscript or any other sentence stays."""
    for index, line in enumerate(lines[1:], start=1):
        if _SIGN_OFF.match(line):
            start = index + 1 + (lines[index + 1 : index + 2] == [""])
            end = start
            while end < min(len(lines), start + 8) and _is_name_line(lines[end]):
                end += 1
            return lines[:index] + lines[end:]
    return lines


def _is_name_line(line: str) -> bool:
    """A name, a role or an address has few words in lower case."""
    plain_words = sum(word.isalpha() and word.islower() for word in line.split())
    is_sentence = line.endswith(("?", "!", "。", "？", "！")) or plain_words > 2
    return 0 < len(line) <= 100 and not is_sentence
