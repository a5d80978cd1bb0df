"""Scores a spot check through the whole decision, with the measured thresholds wide open."""

from collections.abc import Iterator, Mapping

from judgments import Answer
from judgments.thresholds import NEVER, Check
from triage.criteria.definition import NO, YES, Criteria, Roles
from triage.learning.basis import as_measured
from triage.learning.subjects import Answers
from triage.routing.decision import Content, Decision, Facts, decide
from triage.tickets.choices import Priority
from triage.tickets.models import Ticket
from triage.tickets.thresholds import Threshold

ALWAYS = 1.0
BODIES_AT_ONCE = 50


def observe_all(
    key: str, answers: Answers, said: Mapping[int, Mapping[str, str]], criteria: Criteria
) -> dict[int, Check]:
    """`answers` has the model's and `said` the reviewers', by ticket."""
    measured = as_measured(key, criteria)
    # So that no criterion's result depends on another's certificate.
    wide_open = dict.fromkeys(criteria.accepted_errors, Threshold(0))
    names, checks = criteria.department_names, {}
    for pk, content in _contents(answers.keys() & said, measured):
        facts = Facts(names, thresholds=wide_open, content=content)
        decision = decide(answers[pk], facts, measured)
        checks[pk] = _check(key, answers[pk][key], decision, said[pk], criteria.roles)
    return checks


def _contents(ids: set[int], criteria: Criteria) -> Iterator[tuple[int, Content | None]]:
    if all(each.source == "answer" for rule in criteria.rules for each in rule.conditions):
        return ((pk, None) for pk in ids)
    tickets = Ticket.objects.filter(pk__in=ids).only("requester", "subject", "body", "metadata")
    return ((ticket.pk, ticket) for ticket in tickets.iterator(chunk_size=BODIES_AT_ONCE))


def _check(
    key: str, answer: Answer, decision: Decision, said: Mapping[str, str], roles: Roles
) -> Check:
    if key == roles.department:
        is_routed = decision.department is not None and not decision.placed_by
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
