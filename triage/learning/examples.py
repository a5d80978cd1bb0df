"""Texts that admins attach to an option, and the starter set."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from judgments.tickets import ticket_state
from triage.accounts.models import User
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
from triage.criteria.packs import SOFTWARE, Pack
from triage.criteria.starter_examples import read_pack_examples, read_starter_examples
from triage.errors import Refused
from triage.learning.models import Example
from triage.learning.schedule import request_training
from triage.text import storable, text_digest
from triage.tickets.models import SpotCheck, Ticket

MAX_LENGTH = 10_000


def examples_of(criterion: str, option: str) -> QuerySet[Example]:
    """The admins' own come first, newest first. `option` is an option's id."""
    # Not a JSON lookup, which would read a key of digits as an index.
    rows = Example.objects.values_list("pk", "answers")
    ids = [pk for pk, answers in rows if answers.get(criterion) == option]
    return Example.objects.filter(pk__in=ids).defer("vector").order_by("is_starter", "-pk")


def copies_of(texts: Iterable[str]) -> QuerySet[Example]:
    """The admins' own that have one of these texts, whatever its case and spacing."""
    digests = {_digest(text.strip()) for text in texts}
    return Example.objects.filter(is_starter=False, text_digest__in=digests)


@transaction.atomic
def add_example(*, text: str, criterion: str, option: str, by: User | None = None) -> Example:
    """Replaces what an admin said before about this text and criterion."""
    version, text = CriteriaVersion.objects.latest(), storable(text).strip()
    if not 0 < len(text) <= MAX_LENGTH:
        raise Refused(f"An example needs 1 to {MAX_LENGTH:,} characters.", field="text")
    if not ((item := version.criteria.get(criterion)) and item.option(option)):
        raise Refused("Publish this option before giving it examples.", field="option")
    digest = _digest(text)
    # Asked of each copy in turn. Given a join, PostgreSQL may read every ticket.
    is_checked = Exists(SpotCheck.objects.filter(pk=OuterRef("pk")))
    if any(Ticket.objects.filter(text_digest=digest).values_list(is_checked, flat=True)):
        raise Refused("This text is a spot check, so the model must not learn it.", field="text")
    for earlier in Example.objects.filter(text_digest=digest, is_starter=False):
        if criterion in earlier.answers:
            earlier.delete()
    request_training()
    return Example.objects.create(
        text=text,
        text_digest=digest,
        answers={criterion: option},
        version=version,
        added_by=str(by or ""),
    )


@transaction.atomic
def remove_example(*, example_id: int) -> None:
    Example.objects.filter(pk=example_id).delete()
    request_training()


@transaction.atomic
def remove_starter_examples() -> int:
    removed, _ = Example.objects.filter(is_starter=True).delete()
    request_training()
    return removed


def add_starter_examples() -> None:
    _add_starters(SOFTWARE, read_starter_examples())


def add_pack_examples(pack: Pack) -> None:
    """They teach nothing until the pack's departments are published."""
    if not Example.objects.filter(is_starter=True, pack=pack.key).exists():
        _add_starters(pack, read_pack_examples(pack.key))


def _add_starters(pack: Pack, examples: list[tuple[str, dict[str, str]]]) -> None:
    version = CriteriaVersion.objects.earliest()
    criteria = pack.applied_to(version.criteria)
    Example.objects.bulk_create(
        Example(
            text=text,
            text_digest=_digest(text),
            answers=_option_ids(outcomes, criteria),
            version=version,
            is_starter=True,
            pack=pack.key,
        )
        for text, outcomes in examples
    )
    request_training()


def _option_ids(outcomes: dict[str, str], criteria: Criteria) -> dict[str, str]:
    return {key: criteria[key].by_outcome[outcome].id for key, outcome in outcomes.items()}


def _digest(text: str) -> str:
    return text_digest(ticket_state("", text))
