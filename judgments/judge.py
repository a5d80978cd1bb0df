"""Holds a text against criteria, in one call to a backend."""

from collections.abc import Iterable
from dataclasses import dataclass

from judgments.answers import Answer, NoulAnswer, Result
from judgments.backend import Backend, State
from judgments.criteria import Criterion, Finding, Outcome
from judgments.errors import InvalidRequest
from judgments.gate import is_confident


@dataclass(frozen=True)
class Verdict:
    """`findings` are in the criteria's order. `failures` are those that count against the text."""

    findings: tuple[Finding, ...]
    failures: tuple[Finding, ...]
    result: Result

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def feedback(self) -> str:
        return "\n".join(finding.feedback for finding in self.failures)


class Judge:
    """A Choice or Score with less confidence than `confidence_floor` is inconclusive."""

    def __init__(
        self,
        backend: Backend,
        criteria: Iterable[Criterion],
        *,
        confidence_floor: float = 0.5,
        fail_on_inconclusive: bool = False,
    ) -> None:
        self.backend, self.criteria = backend, tuple(criteria)
        self.confidence_floor, self.fail_on_inconclusive = confidence_floor, fail_on_inconclusive
        self.questions = {criterion.name: criterion.question for criterion in self.criteria}
        if not self.criteria or len(self.questions) < len(self.criteria):
            raise InvalidRequest("A judge needs at least one criterion, each with its own name.")
        if not 0 <= confidence_floor <= 1:
            raise InvalidRequest("The confidence floor must be from 0 to 1.")

    def evaluate(self, state: State) -> Verdict:
        result = self.backend.ask(state, self.questions)
        findings = tuple(self._find(each, result.answers[each.name]) for each in self.criteria)
        return Verdict(findings, tuple(filter(self._counts_against, findings)), result)

    def _find(self, criterion: Criterion, answer: Answer) -> Finding:
        # A noul is itself a probability, so its minimum already says how sure it must be.
        if not (isinstance(answer, NoulAnswer) or is_confident(answer, self.confidence_floor)):
            return Finding(criterion, answer, Outcome.INCONCLUSIVE)
        outcome = Outcome.PASSED if criterion.is_met_by(answer) else Outcome.FAILED
        return Finding(criterion, answer, outcome)

    def _counts_against(self, finding: Finding) -> bool:
        if finding.outcome is Outcome.INCONCLUSIVE:
            return self.fail_on_inconclusive
        return finding.outcome is Outcome.FAILED
