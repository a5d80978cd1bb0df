"""Counts up a finished replay. Shares are of recent tickets, and accuracy is of answered ones."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from triage.criteria.definition import Criteria
from triage.replay.models import Replay
from triage.replay.outcomes import REVIEW, SPAM, Outcome, department_place
from triage.replay.truth import Truth, truths_for
from triage.tickets.choices import Priority

T = TypeVar("T")


class Place(NamedTuple):
    id: str
    name: str


class Pair(NamedTuple):
    ticket_id: int
    before: Outcome
    after: Outcome


@dataclass(frozen=True)
class Figure:
    """How many of the same `total` tickets something holds for, on each side."""

    name: str
    before: int
    after: int
    total: int

    @property
    def share_before(self) -> float:
        return self.before / max(1, self.total)

    @property
    def share_after(self) -> float:
        return self.after / max(1, self.total)


@dataclass(frozen=True)
class Move(Generic[T]):
    old: T
    new: T
    count: int


@dataclass(frozen=True)
class RuleUse:
    """A count is None on the side where the rule is absent or off."""

    id: str
    name: str
    before: int | None
    after: int | None


class Results:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self._published, self._draft = replay.against.criteria, replay.draft
        self._pairs: list[Pair] = []
        self.recent: list[Pair] = []
        for trial in replay.trials.filter(after__isnull=False).order_by("-ticket_id"):
            outcomes = map(Outcome.model_validate, (trial.before, trial.after))
            self._pairs.append(Pair(trial.ticket_id, *outcomes))
            if trial.is_recent:
                self.recent.append(self._pairs[-1])

    @cached_property
    def places(self) -> dict[str, Place]:
        by_key = self._published.department_names | self._draft.department_names
        departments = {department_place(key): name for key, name in by_key.items()}
        names = departments | {REVIEW: "Review", SPAM: "Spam"}
        return {place: Place(place, name) for place, name in names.items()}

    def places_of(self, pair: Pair) -> tuple[Place, Place]:
        return self.places[pair.before.place], self.places[pair.after.place]

    @cached_property
    def moves(self) -> list[Move[Place]]:
        return _moves(map(self.places_of, self.recent))

    @cached_property
    def priority_moves(self) -> list[Move[Priority]]:
        return _moves((pair.before.priority, pair.after.priority) for pair in self.recent)

    @property
    def moved(self) -> int:
        return sum(move.count for move in self.moves)

    @property
    def raised(self) -> int:
        return sum(move.count for move in self.priority_moves if move.new > move.old)

    @property
    def lowered(self) -> int:
        return sum(move.count for move in self.priority_moves if move.new < move.old)

    @cached_property
    def review(self) -> Figure:
        return _figure("Go to review", self.recent, lambda outcome, _: outcome.place == REVIEW)

    @cached_property
    def rules(self) -> list[RuleUse]:
        before = _matches(self._published, (pair.before for pair in self.recent))
        after = _matches(self._draft, (pair.after for pair in self.recent))
        names = {rule.id: rule.name for rule in (*self._published.rules, *self._draft.rules)}
        return [RuleUse(id, names[id], before.get(id), after.get(id)) for id in after | before]

    @cached_property
    def _truths(self) -> dict[int, Truth]:
        return truths_for(self.replay)

    @cached_property
    def answered(self) -> list[Pair]:
        return [pair for pair in self._pairs if pair.ticket_id in self._truths]

    @property
    def spot_checked(self) -> int:
        return sum(self._truths[pair.ticket_id].is_spot_check for pair in self.answered)

    @cached_property
    def placing(self) -> dict[str, Figure]:
        """What became of the tickets whose place a person has named. Each is in just one."""
        placed = [pair for pair in self.answered if self._truths[pair.ticket_id].place]
        names = {
            "right": "Sent where people put them",
            "wrong": "Sent somewhere else",
            "new": "Sent to a new department, which nobody could choose",
            "review": "Left to a reviewer",
        }
        return {verdict: self._judged(verdict, name, placed) for verdict, name in names.items()}

    @cached_property
    def newly_wrong(self) -> list[Pair]:
        return [
            pair
            for pair in self.answered
            if self._truths[pair.ticket_id].place
            and self._verdict(pair.before, pair.ticket_id) != "wrong"
            and self._verdict(pair.after, pair.ticket_id) == "wrong"
        ]

    def _judged(self, verdict: str, name: str, pairs: list[Pair]) -> Figure:
        return _figure(name, pairs, lambda outcome, pk: self._verdict(outcome, pk) == verdict)

    def _verdict(self, outcome: Outcome, ticket_id: int) -> str:
        if outcome.place == self._truths[ticket_id].place:
            return "right"
        if outcome.place == REVIEW:
            return "review"
        return "new" if outcome.place in self._new_places else "wrong"

    @cached_property
    def _new_places(self) -> set[str]:
        added = self._draft.department.by_outcome.keys() - self._published.department.by_outcome
        return set(map(department_place, added))

    @cached_property
    def accuracy(self) -> list[Figure]:
        """By criterion: how often the likeliest answer is the person's, whatever the threshold."""
        figures = (self._accuracy(item.key, item.name) for item in self._draft.asked)
        return [figure for figure in figures if figure.total]

    def _accuracy(self, key: str, name: str) -> Figure:
        said = {pk: truth.options.get(key) for pk, truth in self._truths.items()}
        pairs = [
            pair
            for pair in self.answered
            if said[pair.ticket_id] and key in pair.before.options and key in pair.after.options
        ]
        return _figure(name, pairs, lambda outcome, pk: outcome.options[key] == said[pk])


def _figure(name: str, pairs: list[Pair], holds: Callable[[Outcome, int], bool]) -> Figure:
    before = sum(holds(pair.before, pair.ticket_id) for pair in pairs)
    after = sum(holds(pair.after, pair.ticket_id) for pair in pairs)
    return Figure(name, before, after, len(pairs))


def _matches(criteria: Criteria, outcomes: Iterable[Outcome]) -> dict[str, int]:
    counts = Counter(rule for outcome in outcomes for rule in outcome.rules)
    return {rule.id: counts[rule.id] for rule in criteria.rules_on}


def _moves(steps: Iterable[tuple[T, T]]) -> list[Move[T]]:
    counts = Counter(step for step in steps if step[0] != step[1])
    return [Move(old, new, count) for (old, new), count in counts.most_common()]
