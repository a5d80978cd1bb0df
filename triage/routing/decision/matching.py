"""Which rules a ticket matches. A condition holds, fails, or is None: the model is not sure."""

from typing import NamedTuple

from judgments import NoulAnswer, is_confident
from triage.criteria.definition import Criterion
from triage.criteria.rules import Condition, Rule
from triage.routing.decision.case import Case
from triage.routing.decision.comparing import Comparer

# A rule that has already failed on a cheap condition never loads the body.
CHEAPEST_FIRST = ("answer", "requester", "metadata", "text")


class Matches(NamedTuple):
    sure: list[Rule]
    unsure: list[Rule]


def match_rules(case: Case) -> Matches:
    """Rules wait for the judgment, or for its failure."""
    matches = Matches([], [])
    if case.answers or case.facts.failure:
        comparer = Comparer(case.facts.content) if case.facts.content else None
        for rule in case.criteria.rules_on:
            if (verdict := _verdict(rule, case, comparer)) is not False:
                (matches.sure if verdict else matches.unsure).append(rule)
    return matches


def _verdict(rule: Rule, case: Case, comparer: Comparer | None) -> bool | None:
    decisive, is_unsure = rule.match == "any", False
    for condition in sorted(rule.conditions, key=lambda each: CHEAPEST_FIRST.index(each.source)):
        if condition.source == "answer":
            holds = _answer_holds(condition, case)
        else:
            holds = comparer is not None and comparer.holds(condition)
        if holds is decisive:
            return decisive
        is_unsure |= holds is None
    return None if is_unsure else not decisive


def _answer_holds(condition: Condition, case: Case) -> bool | None:
    criterion = case.criteria.if_asked(condition.key)
    if not criterion or (criterion.key == case.roles.department and _fits_nowhere(case)):
        return False
    wanted = _wanted(condition, criterion)
    if (said := case.person.said(case.roles).get(criterion.key)) is not None:
        # An option newer than these criteria is not the one that the rule names.
        return said in wanted if criterion.option(said) else condition.test == "is_not"
    if criterion.key not in case.answers or not case.decides(criterion.key):
        return False
    return _model_says(wanted, criterion, case)


def _wanted(condition: Condition, criterion: Criterion) -> list[str]:
    """The ids of the options that satisfy it."""
    ids = [option.id for option in criterion.options]
    match condition.test:
        case "is_not":
            return [each for each in ids if each != condition.value]
        case "at_least":
            return ids[ids.index(condition.value) :]
        case "at_most":
            return ids[: ids.index(condition.value) + 1]
        case _:
            return [condition.value]


def _fits_nowhere(case: Case) -> bool:
    """A choice names a winner even then, and that winner means nothing."""
    if case.person.department or case.person.fits_a_department is not None:
        return not (case.person.department or case.person.fits_a_department)
    applies = case.noul(case.roles.applies)
    return applies is not None and applies.noul < 0.5


def _model_says(wanted: list[str], criterion: Criterion, case: Case) -> bool | None:
    """A model torn between two options that both satisfy the condition is sure that it holds."""
    answer, threshold = case.answers[criterion.key], case.threshold(criterion.key).value
    outcomes = {outcome for outcome, option in criterion.by_outcome.items() if option.id in wanted}
    if is_confident(answer, threshold):
        return answer.outcome in outcomes
    share = sum(answer.probabilities[outcome] for outcome in outcomes)
    return share > 0.5 if is_confident(NoulAnswer(noul=share), threshold) else None
