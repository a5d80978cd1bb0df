"""An admin's draft: loading it, saving it, and the edits that change its shape."""

from collections.abc import Container
from itertools import chain, count
from typing import TypeVar

from django.utils.text import slugify

from triage.accounts.models import User
from triage.criteria.definition import ROLE_KINDS, Criteria, Criterion, Kind, Option, sides
from triage.criteria.models import CriteriaVersion, Draft
from triage.errors import Refused

T = TypeVar("T")


def load_draft(owner: User) -> Criteria:
    """The owner's draft, or a copy of the published criteria to begin one."""
    source = Draft.objects.filter(owner=owner).first() or CriteriaVersion.objects.latest()
    return Criteria.model_validate_json(source.definition)


def save_draft(*, owner: User, criteria: Criteria) -> None:
    published = CriteriaVersion.objects.latest()
    if criteria == published.criteria:
        discard_draft(owner=owner)
        return
    fields = {"definition": criteria.model_dump_json()}
    Draft.objects.update_or_create(
        owner=owner, defaults=fields, create_defaults={**fields, "based_on": published}
    )


def discard_draft(*, owner: User) -> None:
    Draft.objects.filter(owner=owner).delete()


def add_criterion(criteria: Criteria, *, name: str, kind: Kind) -> Criterion:
    key = _new_key(name, taken={item.key for item in criteria.items})
    options = sides() if kind == "noul" else []
    criteria.items.append(Criterion(key=key, name=name, kind=kind, options=options))
    return criteria.items[-1]


def retire_criterion(criteria: Criteria, criterion: Criterion) -> None:
    if criterion.key in (criteria.roles.department, criteria.roles.applies):
        raise Refused("Routing needs this question, so it cannot be retired.")
    criteria.items.remove(criterion)
    for role in ROLE_KINDS:
        if getattr(criteria.roles, role) == criterion.key:
            setattr(criteria.roles, role, None)


def add_option(criterion: Criterion, *, name: str) -> Option:
    if criterion.kind == "score":
        option = Option(description=name)
    else:
        option = Option(id=_new_key(name, taken=criterion.by_outcome), name=name)
    criterion.options.append(option)
    return option


def move(items: list[T], item: T, *, among: list[T], up: bool) -> None:
    """Swaps an item with its neighbour in `among`, the part of `items` that the admin sees."""
    place = among.index(item) + (-1 if up else 1) if item in among else -1
    if 0 <= place < len(among):
        here, there = items.index(item), items.index(among[place])
        items[here], items[there] = items[there], items[here]


def _new_key(name: str, *, taken: Container[str]) -> str:
    if not name:
        raise Refused("Type a name first.")
    stem = slugify(name, allow_unicode=True).replace("-", "_")[:60] or "item"
    keys = chain([stem], (f"{stem}_{number}" for number in count(2)))
    return next(key for key in keys if key not in taken)
