"""What must hold before criteria are tried or published."""

from collections import Counter
from collections.abc import Iterator

from judgments.questions import MAX_LEVELS, MAX_OPTIONS
from triage.criteria.definition import ROLE_KINDS, Criteria, Criterion
from triage.criteria.rule_checking import rule_faults
from triage.errors import Refused

MAX_CRITERIA = 50
MAX_KEY_LENGTH = 100
# A full pool of spot checks cannot certify less.
LEAST_ACCEPTED_ERROR = 0.005
MOST_ACCEPTED_ERROR = 0.5


def checked(criteria: Criteria) -> Criteria:
    """The criteria as a backend is asked them, or a refusal that names every fault."""
    faults = [*_role_faults(criteria)]
    faults += [fault for criterion in criteria.items for fault in _faults(criterion)]
    if len(criteria.items) > MAX_CRITERIA:
        faults.append(f"There can be at most {MAX_CRITERIA} questions.")
    if not faults:
        criteria = criteria.with_companion()
        faults += rule_faults(criteria)
    if faults:
        raise Refused(" ".join(faults))
    return criteria


def _role_faults(criteria: Criteria) -> Iterator[str]:
    roles = criteria.roles
    for role, kind in ROLE_KINDS.items():
        key = getattr(roles, role)
        criterion = criteria.get(key)
        if key is not None and (criterion is None or criterion.kind != kind):
            yield f"Routing needs a {kind} question for {role}, and “{key}” is not one."
    if (companion := criteria.get(roles.applies)) and companion.kind != "noul":
        yield f"“{roles.applies}” must be a noul: it asks whether any department applies."
    if companion and companion.mode != "decides":
        yield f"“{roles.applies}” has no mode of its own: it follows the department question."
    if (department := criteria.get(roles.department)) and department.mode == "off":
        yield f"Routing needs “{department.name}”, so it cannot be off."
    yes_no = [key for key in (roles.applies, roles.urgency, roles.spam) if key]
    if len(set(yes_no)) < len(yes_no):
        yield "Urgency and spam each need a question of their own."


def _faults(criterion: Criterion) -> Iterator[str]:
    name, options = f"“{criterion.name}”", criterion.options
    keys = [criterion.key, *(option.id for option in options)]
    if not all(key.strip() and len(key) <= MAX_KEY_LENGTH for key in keys):
        yield f"Each key in {name} needs 1 to {MAX_KEY_LENGTH} characters."
    most = MAX_LEVELS if criterion.kind == "score" else MAX_OPTIONS
    if not 1 <= len(options) <= most:
        yield f"{name} needs between 1 and {most} options."
    is_worded = criterion.instructions or any(option.description for option in options)
    if criterion.kind == "noul" and not is_worded:
        yield f"{name} needs a question, or a statement for yes."
    accepted = criterion.accepted_error
    if accepted is not None and not LEAST_ACCEPTED_ERROR <= accepted <= MOST_ACCEPTED_ERROR:
        yield (
            f"The accepted error of {name} must be from {LEAST_ACCEPTED_ERROR:.1%} "
            f"to {MOST_ACCEPTED_ERROR:.0%}."
        )
    if not all(option.title for option in options):
        yield f"Every option of {name} needs wording."
    for title, count in Counter(option.title.casefold() for option in options).items():
        if title and count > 1:
            yield f"{name} has {count} options called “{title}”."
