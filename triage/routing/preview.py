"""Judges a text and decides where it would go, without storing anything."""

from dataclasses import dataclass

from judgments import JudgmentError, Result
from judgments.tickets import ticket_state
from triage.backends import awaits_models
from triage.criteria.checking import checked
from triage.criteria.definition import Criteria
from triage.errors import Refused
from triage.learning.active import active_backend
from triage.learning.standings import thresholds_in_force
from triage.routing.decision import Content, Decision, Facts, decide
from triage.routing.queue.pacing import Paced


@dataclass(frozen=True)
class Preview:
    criteria: Criteria
    result: Result
    decision: Decision
    department_name: str | None


def preview(content: Content, criteria: Criteria) -> Preview:
    criteria = checked(criteria)
    if awaits_models():
        raise Refused("The models are still downloading. Try again when they are ready.")
    state = ticket_state(content.subject, content.body)
    try:
        result = Paced(active_backend()).ask(state, criteria.questions)
    except JudgmentError as error:
        raise Refused(f"{error} {error.detail}".strip()) from error
    names = criteria.department_names
    thresholds = thresholds_in_force(criteria, model=result.model)
    facts = Facts(names, thresholds=thresholds, content=content)
    decision = decide(result.answers, facts, criteria)
    return Preview(criteria, result, decision, names.get(decision.department or ""))
