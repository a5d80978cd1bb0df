"""One ticket being decided: what is known of it, and the decision so far."""

from collections.abc import Mapping

from judgments import Answer, NoulAnswer, is_confident
from triage.criteria.definition import NO, YES, Criteria
from triage.routing.decision.records import Decision, Facts
from triage.tickets.thresholds import Threshold


class Case:
    def __init__(self, answers: Mapping[str, Answer], facts: Facts, criteria: Criteria) -> None:
        self.answers = {
            item.key: answers[item.key] for item in criteria.asked if item.key in answers
        }
        self.facts = facts
        self.person = facts.overrides
        self.criteria = criteria
        self.roles = criteria.roles
        self.decision = Decision()

    def noul(self, key: str | None) -> NoulAnswer | None:
        answer = self.answers.get(key or "")
        return answer if isinstance(answer, NoulAnswer) else None

    def decides(self, key: str | None) -> bool:
        criterion = self.criteria.get(key)
        return criterion is not None and criterion.mode == "decides"

    def is_sure(self, key: str | None) -> bool:
        """Also notes the comparison, so that every threshold that was consulted is on record."""
        criterion, answer = self.criteria[key or ""], self.answers[key or ""]
        threshold = self.threshold(criterion.key)
        is_sure = is_confident(answer, threshold.value)
        self.explain(
            f"{criterion.name}: “{criterion.by_outcome[answer.outcome].title}” with "
            f"{answer.confidence:.0%} confidence, which {'meets' if is_sure else 'is under'} "
            f"{threshold}."
        )
        return is_sure

    def threshold(self, key: str) -> Threshold:
        """For urgency and spam, spot checks set it only for the answer that can do harm."""
        harmless = {self.roles.urgency: YES, self.roles.spam: NO}.get(key)
        measured = self.facts.thresholds.get(key)
        if measured and self.answers[key].outcome != harmless:
            return measured
        return Threshold(self.criteria[key].threshold)

    def doubt(self, key: str | None, why: str) -> None:
        self.decision.doubts.setdefault(key or "", why)

    def explain(self, why: str) -> None:
        self.decision.explanation.append(why)
