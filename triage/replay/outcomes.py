"""What one set of criteria would do with one ticket as it arrives."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import BaseModel

from judgments import Answer
from triage.criteria.definition import Criteria
from triage.routing.decision import Decision, decide
from triage.routing.facts import facts_of
from triage.tickets.choices import Priority
from triage.tickets.models import Ticket
from triage.tickets.thresholds import Threshold

REVIEW, SPAM = "review", "spam"


class Outcome(BaseModel):
    """`options` has the likeliest option's id by criterion, and `rules` those that matched."""

    place: str
    priority: Priority
    options: dict[str, str]
    rules: list[str]


def department_place(key: str) -> str:
    return f"department:{key}"


def outcome_of(
    ticket: Ticket,
    answers: Mapping[str, Answer],
    criteria: Criteria,
    thresholds: Mapping[str, Threshold],
) -> Outcome:
    facts = replace(facts_of(_on_arrival(ticket), criteria.department_names), thresholds=thresholds)
    decision = decide(answers, facts, criteria)
    return Outcome(
        place=_place(decision),
        priority=decision.priority,
        options={key: criteria[key].by_outcome[each.outcome].id for key, each in answers.items()},
        rules=[rule.id for rule in decision.rules],
    )


def _on_arrival(ticket: Ticket) -> Ticket:
    """Without what people have settled since, which would hide every difference."""
    fields = ("created_at", "source", "requester", "subject", "body", "metadata")
    return Ticket(**{name: getattr(ticket, name) for name in fields})


def _place(decision: Decision) -> str:
    if decision.is_spam:
        return SPAM
    return department_place(decision.department) if decision.department else REVIEW
