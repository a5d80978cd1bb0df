"""Two versions' wording side by side, and going back to an old one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from django.db import transaction

from triage.accounts.models import User
from triage.criteria.changes import describe_changes
from triage.criteria.definition import Criteria, Criterion, as_text
from triage.criteria.drafts import discard_draft, load_draft, save_draft
from triage.criteria.models import CriteriaVersion
from triage.criteria.sentences import sentence_of
from triage.errors import Refused

# Matching takes time in the square of the length. Longer wording is marked as a whole.
MOST_WORDS_MATCHED = 1000


class Span(NamedTuple):
    text: str
    is_changed: bool


@dataclass(frozen=True)
class Rewording:
    """A side is None in the version that lacks the question, option or rule."""

    heading: str
    part: str
    old: list[Span] | None
    new: list[Span] | None


def rewordings(old: Criteria, new: Criteria) -> list[Rewording]:
    return [*_of_questions(old, new), *_of_rules(old, new)]


def _of_rules(old: Criteria, new: Criteria) -> Iterator[Rewording]:
    before, after = ({r.id: sentence_of(r, side) for r in side.rules} for side in (old, new))
    for rule in {rule.id: rule for rule in (*old.rules, *new.rules)}.values():
        if (was := before.get(rule.id)) != (now := after.get(rule.id)):
            yield Rewording("Rule", rule.name, _spans(was, now), _spans(now, was))


def _of_questions(old: Criteria, new: Criteria) -> Iterator[Rewording]:
    """Leaves out "does any department fit?", whose wording repeats the departments'."""
    named = {item.key: item for item in (*old.items, *new.items)}
    for key in (key for key in named if key not in (old.roles.applies, new.roles.applies)):
        before, after = _parts(old.get(key)), _parts(new.get(key))
        for part, (name, _) in (before | after).items():
            was, now = (side[part][1] if part in side else None for side in (before, after))
            if was != now and (was or now or named[key].kind == "choice"):
                yield Rewording(named[key].name, name, _spans(was, now), _spans(now, was))


def _parts(criterion: Criterion | None) -> dict[str | None, tuple[str, str]]:
    """The name and wording of the question, and of each option by its id."""
    if criterion is None:
        return {}
    parts: dict[str | None, tuple[str, str]] = {None: ("Question", as_text(criterion.instructions))}
    for level, option in enumerate(criterion.options):
        parts[option.id] = option.name or f"Level {level}", as_text(option.description)
    return parts


def _spans(text: str | None, other: str | None) -> list[Span] | None:
    if text is None:
        return None
    words, others = (re.findall(r"\w+|\W", each) for each in (text, other or ""))
    if max(len(words), len(others)) > MOST_WORDS_MATCHED:
        return [Span(text, is_changed=True)]
    steps = SequenceMatcher(str.isspace, words, others, autojunk=False).get_opcodes()
    return [Span("".join(words[a:b]), step != "equal") for step, a, b, _, _ in steps if a < b]


def changes_lost_by(owner: User, version: CriteriaVersion) -> list[str]:
    """What the owner's draft has, that rolling back to this version would replace."""
    draft = load_draft(owner)
    if draft == version.criteria:
        return []
    return list(describe_changes(CriteriaVersion.objects.latest().criteria, draft))


@transaction.atomic
def draft_from(*, owner: User, version: CriteriaVersion) -> None:
    """Rolling back publishes a new version like any other, so it can be replayed first."""
    if not any(describe_changes(CriteriaVersion.objects.latest().criteria, version.criteria)):
        raise Refused(f"{version} is the same as the criteria in use.")
    discard_draft(owner=owner)
    save_draft(owner=owner, criteria=version.criteria)
