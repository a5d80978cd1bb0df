"""Holds a draft against the reply checks, and against the prompt's own markup."""

from dataclasses import replace
from typing import Any

from judgments import (
    Criterion,
    Finding,
    Judge,
    JudgmentError,
    Noul,
    NoulAnswer,
    Outcome,
    State,
    Verdict,
)
from triage.assist.checks.checking import reply_state
from triage.assist.drafts.chat.steps import Trace
from triage.assist.drafts.prompts import echoes_markup
from triage.tickets.models import Ticket

_PLAIN = Noul(
    "Is it a plain reply?", when_false="The draft has tags or placeholders from its prompt."
)
# Small models do this, and the backend passes it: it is neither rude nor a promise.
ECHO = Finding(Criterion("Plain reply", _PLAIN, minimum=1), NoulAnswer(noul=0), Outcome.FAILED)


class DraftJudge(Judge):
    """Takes a draft's text as its state."""

    def __init__(self, judge: Judge, ticket: Ticket, trace: Trace) -> None:
        super().__init__(judge.backend, judge.criteria)
        self._ticket, self._trace = ticket, trace

    def evaluate(self, state: State) -> Verdict:
        with self._trace.step("check", "Check the draft") as step:
            try:
                verdict = super().evaluate(reply_state(self._ticket, str(state)))
            except JudgmentError as error:
                step.fail(error)
                raise
            if echoes_markup(str(state)):
                findings, failures = (ECHO, *verdict.findings), (ECHO, *verdict.failures)
                verdict = replace(verdict, findings=findings, failures=failures)
            step.outcome, step.went_wrong = verdict.feedback or "Passed.", not verdict.passed
        return verdict


def stored(verdict: Verdict) -> dict[str, Any]:
    """Under the verdict's own names, so that one template shows both."""
    return {
        "passed": verdict.passed,
        "findings": [*map(_stored_finding, verdict.findings)],
        "failures": [*map(_stored_finding, verdict.failures)],
    }


def _stored_finding(finding: Finding) -> dict[str, Any]:
    criterion = {name: getattr(finding.criterion, name) for name in ("name", "fault", "minimum")}
    return {"criterion": criterion, "value": finding.value, "is_by_rule": finding is ECHO}
