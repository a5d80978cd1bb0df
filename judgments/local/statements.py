"""Words a question as statements, because entailment judges a statement and not a question."""

import re

from judgments.questions import Choice, Noul, Score
from judgments.wording import plain_text, readable

_THING = r"(?:message|text|ticket|e?mail|request|reply|answer|customer|issue|problem)"
_SUBJECT = rf"(?:(?:the|an?) \S+|(?:this|that) {_THING}(?= )|this|that|it|there|they|any\w+)"
_YES_OR_NO = re.compile(
    rf"(is|are|was|were|do|does|did|has|have|can|could|should|will|would) ({_SUBJECT}) (.+)\?",
    re.IGNORECASE,
)
_HOW_MUCH = re.compile(rf"how \S+ (is|are|was|were) ({_SUBJECT})\?", re.IGNORECASE)


def option_texts(choice: Choice) -> tuple[str, ...]:
    return tuple(_option_text(key, wording) for key, wording in choice.criteria.items())


def noul_statements(noul: Noul) -> tuple[str, str]:
    """What holds for yes, and what holds for no. Either may be empty."""
    yes, no = (plain_text(side, "; ") for side in (noul.when_true, noul.when_false))
    return yes or _as_statement(plain_text(noul.instructions, " ")), no


def level_statements(score: Score) -> list[str]:
    """ "How angry is the customer?" turns the level "Calm" into "The customer is calm."."""
    levels = [plain_text(level, "; ") for level in score.criteria]
    asked = _HOW_MUCH.fullmatch(plain_text(score.instructions, " "))
    if not asked or any(len(level.split()) > 3 for level in levels):
        return levels
    verb, subject = asked.groups()
    return [f"{subject} {verb} {level.rstrip('.')}.".capitalize() for level in levels]


def _option_text(key: str, wording: object) -> str:
    name, description = readable(key), plain_text(wording, "; ")
    return f"{name}: {description}" if description and description != name else name


def _as_statement(question: str) -> str:
    if asked := _YES_OR_NO.fullmatch(question):
        verb, subject, rest = asked.groups()
        return f"{subject.capitalize()} {verb.lower()} {rest}."
    return question.strip("¿?？ ")
