"""Everything that teaches: people's labels on tickets that are not held out, and examples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from triage.criteria.definition import NO, YES, Criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.meaning import outcomes_now
from triage.learning.models import Example
from triage.learning.starters import Starters
from triage.tickets.models import Embedding, Label, SpotCheck, Ticket, TicketQuerySet

IMPORTS_READ_FIRST = 2000


class Source(NamedTuple):
    kind: Literal["example", "ticket"]
    pk: int


@dataclass(frozen=True)
class Lesson:
    source: Source
    outcomes: dict[str, str]
    is_starter: bool = False

    def name(self, key: str) -> str:
        """Tells one of its answers from every other, across fits."""
        return f"{self.source.kind} {self.source.pk} {key}={self.outcomes[key]}"


def gather_lessons(criteria: Criteria) -> list[Lesson]:
    """Starter examples, then tickets oldest first, then the admins' own examples."""
    versions = {version.pk: version.criteria for version in CriteriaVersion.objects.all()}
    examples = list(_from_examples(versions, criteria))
    lessons = [
        *(lesson for lesson in examples if lesson.is_starter),
        *_from_labels(versions, criteria),
        *(lesson for lesson in examples if not lesson.is_starter),
    ]
    return [lesson for lesson in lessons if lesson.outcomes]


def is_any_deleted(names: Iterable[str]) -> bool:
    """Whether the ticket or example is gone that one of these answers, by name, came from."""
    sources = {tuple(name.split(" ", 2)[:2]) for name in names}
    for kind, rows in (("example", Example.objects), ("ticket", Ticket.objects)):
        ids = [int(pk) for of_kind, pk in sources if of_kind == kind]
        if len(rows.only("pk").in_bulk(ids)) < len(ids):
            return True
    return False


def imported_lessons() -> TicketQuerySet:
    """The tickets that a file has labelled, in an order that is as good as random."""
    labelled = Label.objects.filter(origin=Label.Origin.IMPORT).values("ticket")
    tickets = Ticket.objects.filter(pk__in=labelled).exclude(text_digest__in=_held_out())
    return tickets.order_by("text_digest", "pk")


def _held_out() -> QuerySet[SpotCheck, Any]:
    return SpotCheck.objects.values("ticket__text_digest")


def _from_examples(versions: dict[int, Criteria], now: Criteria) -> Iterator[Lesson]:
    starters = Starters(now)
    rows = Example.objects.order_by("pk").values_list(
        "pk", "answers", "version", "is_starter", "pack"
    )
    for pk, answers, version, is_starter, pack in rows:
        if is_starter:
            outcomes = starters.outcomes(pack, answers)
        else:
            outcomes = outcomes_now(answers, versions.get(version, now), now)
        yield Lesson(Source("example", pk), outcomes, is_starter)


def _from_labels(versions: dict[int, Criteria], now: Criteria) -> Iterator[Lesson]:
    labels = Label.objects.not_undone().exclude(ticket__text_digest__in=_held_out())
    # Reading a long history takes an hour, so beyond a sample it teaches only once it is read.
    sample = imported_lessons().values("pk")[:IMPORTS_READ_FIRST]
    labels = labels.filter(
        ~Q(origin=Label.Origin.IMPORT)
        | Q(ticket__in=sample)
        | Exists(Embedding.objects.filter(pk=OuterRef("ticket")))
    )
    said: dict[int, dict[str, str]] = {}
    for ticket, key, option, version in labels.values_list(
        "ticket", "criterion", "option", "version"
    ):
        outcomes = said.setdefault(ticket, {})
        # A later answer withdraws an earlier one, even if it has itself ceased to hold.
        outcomes.pop(key, None)
        if (key, option) == (now.roles.applies, NO):
            outcomes.pop(now.roles.department, None)
        # Choosing a department takes a ticket out of spam.
        if key == now.roles.department and outcomes.get(spam := now.roles.spam or "") == YES:
            del outcomes[spam]
        outcomes |= outcomes_now({key: option}, versions.get(version, now), now)
    for ticket, outcomes in said.items():
        yield Lesson(Source("ticket", ticket), outcomes)
