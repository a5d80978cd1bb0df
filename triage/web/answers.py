"""Arranges answers for display: a bar for each option, and what a person said."""

from collections.abc import Mapping
from dataclasses import dataclass

from judgments import Answer, ScoreAnswer
from triage.criteria.definition import Criteria, Criterion, as_text
from triage.routing.placing import criteria_for
from triage.tickets.models import Ticket

BARS_SHOWN = 6


@dataclass(frozen=True)
class Bar:
    title: str
    probability: float | None
    is_models: bool = False
    is_persons: bool = False
    correction: str | None = None  # What to post to choose it, if today's criteria still offer it.


@dataclass(frozen=True)
class AnswerView:
    key: str
    name: str
    question: str
    bars: list[Bar]
    more_bars: list[Bar]
    average: float | None  # A scale's answer, which need not be its likeliest level.


def answers_of(ticket: Ticket, current: Criteria) -> list[AnswerView]:
    """The criteria that judged the ticket, then any that were added since."""
    judged = criteria_for(ticket)
    answers = ticket.answers
    said = {key: label.option for key, label in ticket.labels.standing().items()}
    added = [item for item in current.asked if not judged.if_asked(item.key)]
    return [
        _view(item, answers.get(item.key), current.if_asked(item.key), said.get(item.key))
        for item in judged.asked + added
    ]


def answers_to(criteria: Criteria, answers: Mapping[str, Answer]) -> list[AnswerView]:
    return [_view(item, answers[item.key], None, None) for item in criteria.asked]


def _view(
    asked: Criterion, answer: Answer | None, current: Criterion | None, said: str | None
) -> AnswerView:
    offered = {o.id: outcome for outcome, o in current.by_outcome.items()} if current else {}
    options = {option.id: option for item in (asked, current or asked) for option in item.options}
    outcomes = {option.id: outcome for outcome, option in asked.by_outcome.items()}
    bars = [
        Bar(
            title=option.title,
            probability=answer.probabilities.get(outcomes.get(option.id, "")) if answer else None,
            is_models=answer is not None and answer.outcome == outcomes.get(option.id),
            is_persons=option.id == said,
            correction=offered.get(option.id),
        )
        for option in options.values()
    ]
    if asked.kind == "choice":
        bars.sort(key=lambda bar: (not bar.is_persons, -(bar.probability or 0)))
    shown = BARS_SHOWN if asked.kind == "choice" else len(bars)
    return AnswerView(
        key=asked.key,
        name=(current or asked).name,
        question=as_text(asked.instructions),
        bars=bars[:shown],
        more_bars=bars[shown:],
        average=answer.score if isinstance(answer, ScoreAnswer) else None,
    )
