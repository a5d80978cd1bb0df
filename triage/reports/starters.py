"""What the starter examples teach under a set of criteria."""

from triage.criteria.definition import Criteria, Criterion
from triage.criteria.models import CriteriaVersion
from triage.learning.meaning import starter_outcomes_now
from triage.learning.models import Example


def count_starter_examples() -> int:
    return Example.objects.filter(is_starter=True).count()


def taught_by_starters(criteria: Criteria) -> set[str]:
    """The keys of the criteria that at least one of them still teaches."""
    first = CriteriaVersion.objects.earliest().criteria
    stored = Example.objects.filter(is_starter=True).values_list("answers", flat=True)
    distinct = {tuple(answers.items()) for answers in stored}
    return {key for said in distinct for key in starter_outcomes_now(dict(said), first, criteria)}


def losing_starters(old: Criteria, new: Criteria) -> list[Criterion]:
    """The criteria that would still be asked, but no longer taught by them."""
    lost = taught_by_starters(old) - taught_by_starters(new)
    return [criterion for criterion in new.items if criterion.key in lost]
