"""What a reviewer can say about a ticket, likeliest first."""

from dataclasses import dataclass

from triage.criteria.definition import NO, YES
from triage.criteria.models import Department
from triage.routing.placing import criteria_for, decision_for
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
    by_rule: Verdict | None

    @property
    def suggested(self) -> Verdict | None:
        """What accepting means. Without a judgment or a rule there is no suggestion."""
        if (self.spam.probability or 0) > 0.5:
            return self.spam
        if self.by_rule:
            return self.by_rule
        if (self.not_for_us.probability or 0) > 0.5:
            return self.not_for_us
        return self.departments[0] if self.departments[0].probability else None


def verdicts_for(ticket: Ticket) -> Verdicts:
    roles, person = criteria_for(ticket).roles, ticket.overrides
    shares = {key: answer.probabilities for key, answer in ticket.answers.items()}
    open_departments = list(Department.objects.open())
    departments = {
        d.key: Verdict(_DEPARTMENT + d.key, d.name, shares.get(roles.department, {}).get(d.key))
        for d in open_departments
    }
    rule = decision_for(ticket, open_departments).placed_by
    by_rule = departments.get(rule.department or "") if rule else None
    unfit = shares.get(roles.applies, {}).get(NO) if person.fits_a_department is None else None
    spam = shares.get(roles.spam or "", {}).get(YES) if person.is_spam is None else None
    return Verdicts(
        departments=sorted(
            departments.values(), key=lambda v: (v != by_rule, -(v.probability or 0))
        ),
        not_for_us=Verdict(NOT_FOR_US, "Not for us: resolve", unfit),
        spam=Verdict(SPAM, "Spam", spam),
        by_rule=by_rule,
    )


def department_in(verdict: str) -> str:
    return verdict.removeprefix(_DEPARTMENT)
