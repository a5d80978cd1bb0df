"""The part of a ticket that a backend is asked about: no signature, and no more than it needs."""

import re

MAX_WHOLE = 4000
MAX_CHARACTERS = 16_000
MAX_LOG_CHARACTERS = 1500
MAX_SUBJECT = 300
MAX_LINE = 1000

_SIGN_OFF = re.compile(
    r"^(?:--|(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks)|thank you|best|cheers"
    r"|(?:yours )?sincerely|(?:mit )?(?:\w+ )?gr(?:ü|ue)(?:ß|ss)en?|(?:bien )?cordialement"
    r"|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente|cumprimentos|\w+ saluti"
    r"|(?:met )?vriendelijke groet(?:en)?|pozdrawiam|с уважением|saygılarımla)[,.!]?$",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[?!。？！]$|\b[^\W\dA-Z]{3,}\.$|^P\.?S\b")
_DIGITS = re.compile(r"\b[^\W\d]*+\d\w*")
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:['’，、。][^\W\d_]*)*[,.!?！？]*(?!\S)")


def ticket_state(subject: str, body: str) -> str:
    lines = _without_signature([line.strip() for line in body.strip().splitlines()])
    return shorten("\n".join([subject.strip()[:MAX_SUBJECT], "", *lines]).strip())


def shorten(text: str) -> str:
    """Keeps a long text's prose, wherever it stands, before its logs, tables and repeats."""
    if len(text) <= MAX_WHOLE:
        return text
    lines = [piece for line in text.splitlines() for piece in _pieces(line)]
    # Lines of a log differ only in their numbers, so one stands for all.
    firsts = {_DIGITS.sub("", line): index for index, line in reversed(list(enumerate(lines)))}
    # When there is too much, the two ends stay, because people put what they want there.
    ranked = sorted(firsts.values(), key=lambda index: min(index, len(lines) - 1 - index))
    prose = [index for index in ranked if _is_prose(lines[index])]
    others = [index for index in ranked if not _is_prose(lines[index])]
    kept = _fill(lines, prose, MAX_CHARACTERS - MAX_LOG_CHARACTERS)
    kept += _fill(lines, others, MAX_LOG_CHARACTERS)
    return "\n".join(lines[index] for index in sorted(kept)).strip()


def _pieces(line: str) -> list[str]:
    if len(line) <= MAX_LINE:
        return [line]
    sentences = re.split(r"(?<=[.!?]) +|(?<=[。！？])", line)
    return [each[at : at + MAX_LINE] for each in sentences for at in range(0, len(each), MAX_LINE)]


def _is_prose(line: str) -> bool:
    return sum(map(len, _WORD.findall(line))) >= 0.55 * len(line)


def _fill(lines: list[str], wanted: list[int], room: int) -> list[int]:
    kept = []
    for index in wanted:
        if len(lines[index]) < room:
            room -= len(lines[index]) + 1
            kept.append(index)
    return kept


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
    return 0 < len(line) <= 100 and plain_words <= 2 and not _SENTENCE.search(line)
