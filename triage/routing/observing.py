"""Scores a spot check through the whole decision, with the measured thresholds wide open."""

from collections.abc import Mapping

from judgments import Answer
from judgments.thresholds import NEVER, Check
from triage.criteria.definition import NO, YES, Criteria
from triage.routing.decision import Decision, Facts, decide
from triage.tickets.choices import Priority, Routing
from triage.tickets.thresholds import Threshold

ALWAYS = 1.0


def observe(
    key: str, answers: Mapping[str, Answer], said: Mapping[str, str], criteria: Criteria
) -> Check:
    """`said` is the reviewer's answers. No criterion's result depends on another's certificate."""
    roles, answer = criteria.roles, answers[key]
    decision = _decide_freely(answers, criteria)
    if key == roles.department:
        is_routed = decision.routing == Routing.AUTO and decision.department is not None
        is_wrong = decision.department != said.get(key) or said.get(roles.spam or "") == YES
        return Check(answer.confidence, is_wrong) if is_routed else Check(NEVER, wrong=False)
    if key == roles.spam:
        is_genuine = said.get(key) == NO
        confidence = answer.confidence if decision.is_spam else ALWAYS
        return Check(confidence, wrong=is_genuine and decision.is_spam, at_stake=is_genuine)
    is_urgent = said.get(key) == YES
    is_noticed = decision.priority == Priority.URGENT or key in decision.doubts
    # No threshold on urgency saves a ticket that went to spam.
    confidence = ALWAYS if is_noticed or decision.is_spam else answer.confidence
    return Check(confidence, wrong=is_urgent and not is_noticed, at_stake=is_urgent)


def _decide_freely(answers: Mapping[str, Answer], criteria: Criteria) -> Decision:
    names = {option.id: option.name for option in criteria.department.options}
    wide_open = dict.fromkeys(criteria.accepted_errors, Threshold(0))
    return decide(answers, Facts(names, thresholds=wide_open), criteria)
