"""The JSON that `dump_criteria` writes and `load_criteria` reads."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from judgments import Question, dump_questions, parse_questions
from judgments.companion import applies_key
from judgments.questions import QuestionMap, describe_faults
from triage.criteria.checking import checked
from triage.criteria.definition import ROLE_KINDS, Criteria, Criterion, Mode, Roles
from triage.criteria.rule_files import WrittenRule, read_rules, write_rules
from triage.errors import Refused
from triage.text import storable_json

STARTER = Path(__file__).with_name("starter.json")
USUAL_ROLES = Roles(
    department="department", urgency="is_urgent", frustration="frustration", spam="is_spam"
)


class _Routing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    department: str | None = None
    urgency: str | None = None
    frustration: str | None = None
    spam: str | None = None
    thresholds: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    accepted_errors: dict[str, float] = {}
    tighten: bool | None = None
    modes: dict[str, Mode] = {}
    names: dict[str, str] = {}
    option_names: dict[str, dict[str, str]] = {}
    rules: list[WrittenRule] | None = None


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: QuestionMap
    routing: _Routing | None = None


def read_criteria(content: bytes, *, current: Criteria | None = None) -> Criteria:
    """What the file leaves out (names, thresholds, rules and so on) carries over from `current`."""
    file = _parse(content)
    routing = file.routing or _Routing()
    items = [Criterion.from_question(key, question) for key, question in file.questions.items()]
    criteria = checked(Criteria(items=items, roles=_roles(routing, items)))
    if current:
        _carry_over(current, criteria)
    _apply(routing, criteria)
    return checked(criteria)


def write_criteria(criteria: Criteria) -> dict[str, Any]:
    roles = criteria.roles
    routing = _Routing(
        **roles.model_dump(),
        thresholds={item.key: item.threshold for item in criteria.items},
        accepted_errors=criteria.accepted_errors
        | {item.key: item.accepted_error for item in criteria.items if item.accepted_error},
        tighten=criteria.tighten,
        modes={item.key: item.mode for item in criteria.items if item.key != roles.applies},
        names={item.key: item.name for item in criteria.items},
        option_names={
            item.key: {option.id: option.name for option in item.options}
            for item in criteria.items
            if item.kind == "choice"
        },
    )
    return {
        "questions": dump_questions({item.key: item.to_question() for item in criteria.items}),
        "routing": routing.model_dump() | {"rules": write_rules(criteria)},
    }


def read_questions(content: bytes) -> dict[str, Question]:
    """Takes a bare map of questions, or a whole criteria file."""
    data = _read_json(content)
    inner = data.get("questions") if isinstance(data, dict) else None
    is_whole_file = isinstance(inner, dict) and not isinstance(inner.get("type"), str)
    return parse_questions(inner if is_whole_file else data)


def _read_json(content: bytes) -> Any:
    try:
        return storable_json(json.loads(content, object_pairs_hook=without_repeats))
    except UnicodeDecodeError:
        raise Refused("The file is in an older encoding. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Refused(f"The file is not valid JSON: {error}") from None


def _parse(content: bytes) -> _File:
    data = _read_json(content)
    if not (isinstance(data, dict) and "questions" in data):
        raise Refused('The file must be an object with a "questions" key, as dump_criteria prints.')
    try:
        return _File.model_validate(data)
    except ValidationError as error:
        raise Refused(f"These are not valid criteria. {describe_faults(error)}") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Refused(f"The key “{key}” appears {count} times in one object.")
    return dict(pairs)


def _roles(routing: _Routing, items: list[Criterion]) -> Roles:
    kinds = {item.key: item.kind for item in items}
    usual = USUAL_ROLES.model_dump().items()
    roles = {role: key for role, key in usual if kinds.get(key) == ROLE_KINDS[role]}
    roles |= routing.model_dump(include=set(ROLE_KINDS), exclude_unset=True)
    choices = (key for key, kind in kinds.items() if kind == "choice")
    if not (department := roles.pop("department", None) or next(choices, None)):
        raise Refused("The criteria need a choice question. Its options are the departments.")
    return Roles(department=department, **roles)


def _carry_over(current: Criteria, criteria: Criteria) -> None:
    criteria.tighten = current.tighten
    criteria.rules = [rule.model_copy(deep=True) for rule in current.rules]
    for item in criteria.items:
        if (earlier := current.get(item.key)) and earlier.kind == item.kind:
            item.name, item.threshold = earlier.name, earlier.threshold
            item.accepted_error, item.mode = earlier.accepted_error, earlier.mode
            if item.kind == "score":
                _keep_level_ids(earlier, item)
            for option in item.options:
                option.name = (earlier.option(option.id) or option).name
    # A routing choice under a new key starts from the thresholds that the old one had.
    if not current.get(key := criteria.roles.department):
        criteria[key].threshold = current.department.threshold
        criteria[key].accepted_error = current.department.accepted_error
        criteria[key].mode = current.department.mode
        criteria[applies_key(key)].threshold = current[current.roles.applies].threshold


def _keep_level_ids(earlier: Criterion, score: Criterion) -> None:
    """A level is the same if its wording is, or if it was reworded in place."""
    by_title = {level.title: level for level in earlier.options}
    titles = {level.title for level in score.options}
    in_place = earlier.options if len(earlier.options) == len(score.options) else []
    for index, level in enumerate(score.options):
        if level.title in by_title:
            level.id = by_title[level.title].id
        elif in_place and in_place[index].title not in titles:
            level.id = in_place[index].id


def _apply(routing: _Routing, criteria: Criteria) -> None:
    keys = {item.key for item in criteria.items}
    # Names of questions that were deleted from a dumped file are harmless; a mistyped threshold
    # would change routing unseen.
    for what, named in (
        ("a threshold", routing.thresholds.keys()),
        ("an accepted error", routing.accepted_errors.keys()),
        ("a mode", routing.modes.keys()),
    ):
        if unknown := named - keys - routing.names.keys():
            raise Refused(f"There is {what} for “{min(unknown)}”, but no such question.")
    if routing.tighten is not None:
        criteria.tighten = routing.tighten
    in_force = criteria.accepted_errors
    for item in criteria.items:
        accepted = routing.accepted_errors.get(item.key)
        if accepted not in (None, in_force.get(item.key)):
            item.accepted_error = accepted
        item.mode = routing.modes.get(item.key, item.mode)
        item.threshold = routing.thresholds.get(item.key, item.threshold)
        item.name = routing.names.get(item.key) or item.name
        for option in item.options:
            option.name = routing.option_names.get(item.key, {}).get(option.id) or option.name
    if routing.rules is not None:
        criteria.rules = read_rules(routing.rules, criteria)
