"""What people said about the replayed tickets, as far as it holds on both sides."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from triage.criteria.definition import NO, YES, Criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.meaning import outcomes_now
from triage.replay.models import Replay
from triage.replay.outcomes import REVIEW, SPAM, department_place
from triage.tickets.models import Label, SpotCheck


@dataclass
class Truth:
    """`place` is review for a ticket that no department fits."""

    options: dict[str, str] = field(default_factory=dict)
    place: str | None = None
    is_spot_check: bool = False


def truths_for(replay: Replay) -> dict[int, Truth]:
    sides = replay.against.criteria, replay.draft
    versions = {version.pk: version.criteria for version in CriteriaVersion.objects.all()}
    truths: dict[int, Truth] = defaultdict(Truth)
    for ticket_id, key, option, version, is_spot_check in _answers(replay):
        truth, then = truths[ticket_id], versions[version]
        truth.is_spot_check |= is_spot_check
        holds = all(key in outcomes_now({key: option}, then, side) for side in sides)
        truth.options.pop(key, None)
        if holds:
            truth.options[key] = option
        if place := _place_named(key, option, then):
            truth.place = place if holds else None
        elif key == then.roles.spam and truth.place == SPAM:
            truth.place = None
        if place == REVIEW:
            truth.options.pop(then.roles.department, None)
        # As in training, choosing a department takes a ticket out of spam.
        if key == then.roles.department and truth.options.get(spam := then.roles.spam or "") == YES:
            del truth.options[spam]
    return {pk: truth for pk, truth in truths.items() if truth.options}


def _answers(replay: Replay) -> Iterator[tuple[int, str, str, int, bool]]:
    """Weakest first: a person who worked on the ticket knows more than one who only read it."""
    tickets = replay.trials.values("ticket")
    checks = SpotCheck.objects.answered().filter(ticket__in=tickets).select_related("version")
    for check in checks:
        assert check.version
        spam = check.version.criteria.roles.spam
        for key in sorted(check.answers, key=lambda key: key == spam):
            yield check.pk, key, check.answers[key], check.version.pk, True
    labels = Label.objects.not_undone().filter(ticket__in=tickets)
    for row in labels.values_list("ticket", "criterion", "option", "version"):
        yield *row, False


def _place_named(key: str, option: str, criteria: Criteria) -> str | None:
    if key == criteria.roles.department:
        return department_place(option)
    places = {(criteria.roles.applies, NO): REVIEW, (criteria.roles.spam, YES): SPAM}
    return places.get((key, option))
