"""What a reviewer can say about a ticket, likeliest first."""

from dataclasses import dataclass

from triage.criteria.definition import NO, YES
from triage.criteria.models import Department
from triage.routing.placing import criteria_for
from triage.tickets.models import Ticket

SPAM = "spam"
NOT_FOR_US = "not-for-us"
_DEPARTMENT = "department:"


@dataclass(frozen=True)
class Verdict:
    value: str
    title: str
    probability: float | None


@dataclass(frozen=True)
class Verdicts:
    departments: list[Verdict]
    not_for_us: Verdict
    spam: Verdict

    @property
    def suggested(self) -> Verdict | None:
        """What accepting means. A ticket that was never judged has no suggestion."""
        for verdict in (self.spam, self.not_for_us):
            if (verdict.probability or 0) > 0.5:
                return verdict
        return self.departments[0] if self.departments[0].probability else None


def verdicts_for(ticket: Ticket) -> Verdicts:
    roles, person = criteria_for(ticket).roles, ticket.overrides
    answers = ticket.judgment.result.answers if ticket.judgment else {}
    shares = {key: answer.probabilities for key, answer in answers.items()}
    departments = [
        Verdict(_DEPARTMENT + d.key, d.name, shares.get(roles.department, {}).get(d.key))
        for d in Department.objects.open()
    ]
    unfit = shares.get(roles.applies, {}).get(NO) if person.fits_a_department is None else None
    spam = shares.get(roles.spam or "", {}).get(YES) if person.is_spam is None else None
    return Verdicts(
        departments=sorted(departments, key=lambda verdict: -(verdict.probability or 0)),
        not_for_us=Verdict(NOT_FOR_US, "Not for us: resolve", unfit),
        spam=Verdict(SPAM, "Spam", spam),
    )


def department_in(verdict: str) -> str:
    return verdict.removeprefix(_DEPARTMENT)
