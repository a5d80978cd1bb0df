"""Typed questions about a text, answered with probabilities."""

from judgments.answers import Answer, ChoiceAnswer, NoulAnswer, Result, ScoreAnswer, Usage
from judgments.backend import Backend, State
from judgments.errors import (
    AccessDenied,
    BackendUnavailable,
    InvalidAnswer,
    InvalidRequest,
    JudgmentError,
)
from judgments.questions import (
    Choice,
    Noul,
    Question,
    Questions,
    Score,
    dump_questions,
    parse_questions,
)

__all__ = [
    "AccessDenied",
    "Answer",
    "Backend",
    "BackendUnavailable",
    "Choice",
    "ChoiceAnswer",
    "InvalidAnswer",
    "InvalidRequest",
    "JudgmentError",
    "Noul",
    "NoulAnswer",
    "Question",
    "Questions",
    "Result",
    "Score",
    "ScoreAnswer",
    "State",
    "Usage",
    "dump_questions",
    "parse_questions",
]
