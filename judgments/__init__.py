"""Typed questions about a text, answered with probabilities."""

from judgments.answers import Answer, ChoiceAnswer, NoulAnswer, Result, ScoreAnswer, Usage
from judgments.backend import Backend, State
from judgments.criteria import Criterion, Finding, Outcome
from judgments.errors import (
    AccessDenied,
    BackendUnavailable,
    InvalidAnswer,
    InvalidRequest,
    JudgmentError,
)
from judgments.fake import FakeBackend
from judgments.gate import is_confident
from judgments.judge import Judge, Verdict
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
from judgments.refining import Attempt, Refinement, refine
from judgments.reranking import Ranked, rerank
from judgments.systemone import SystemOneBackend

__all__ = [
    "AccessDenied",
    "Answer",
    "Attempt",
    "Backend",
    "BackendUnavailable",
    "Choice",
    "ChoiceAnswer",
    "Criterion",
    "FakeBackend",
    "Finding",
    "InvalidAnswer",
    "InvalidRequest",
    "Judge",
    "JudgmentError",
    "LocalBackend",
    "Noul",
    "NoulAnswer",
    "Outcome",
    "Question",
    "Questions",
    "Ranked",
    "Refinement",
    "Result",
    "Score",
    "ScoreAnswer",
    "State",
    "SystemOneBackend",
    "Usage",
    "Verdict",
    "dump_questions",
    "is_confident",
    "parse_questions",
    "refine",
    "rerank",
]
