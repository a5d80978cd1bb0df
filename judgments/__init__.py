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
from judgments.fake import FakeBackend
from judgments.local import LocalBackend
from judgments.questions import (
    Choice,
    Noul,
    Question,
    Questions,
    Score,
    dump_questions,
    parse_questions,
)
from judgments.systemone import SystemOneBackend

__all__ = [
    "AccessDenied",
    "Answer",
    "Backend",
    "BackendUnavailable",
    "Choice",
    "ChoiceAnswer",
    "FakeBackend",
    "InvalidAnswer",
    "InvalidRequest",
    "JudgmentError",
    "LocalBackend",
    "Noul",
    "NoulAnswer",
    "Question",
    "Questions",
    "Result",
    "Score",
    "ScoreAnswer",
    "State",
    "SystemOneBackend",
    "Usage",
    "dump_questions",
    "parse_questions",
]
