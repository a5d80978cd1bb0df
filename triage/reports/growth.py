"""How the model's accuracy has changed as people labelled more tickets."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Subquery, Value

from judgments.thresholds import Tally
from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion
from triage.reports.likeliest import Likeliest
from triage.tickets.models import Judgment, Label, SpotCheck
from triage.tickets.visibility import if_visible

CHECKS_A_POINT = 50
MOST_POINTS = 20
# Of the whole desk's. Finding as many that one person may see could mean reading them all.
MOST_LABELS_CHARTED = 5000


@dataclass(frozen=True)
class Step:
    """A run of spot checks, and how many tickets had been labelled by its end."""

    labels: int
    tally: Tally
    or_more: bool

    @property
    def accuracy(self) -> float:
        return 1 - (self.tally.error or 0)


def accuracy_as_labels_grow(user: User) -> list[Step]:
    """Whether the likeliest department on arrival was the one that the spot check named."""
    key = CriteriaVersion.objects.latest().criteria.roles.department
    if not (results := _results(user, key)):
        return []
    labelled, is_cut_short = _times_labelled(user, key)
    size = max(CHECKS_A_POINT, -(-len(results) // MOST_POINTS))
    runs = [results[start : start + size] for start in range(0, len(results), size)]
    # A last run of a few checks would swing the line by chance.
    if len(runs) > 1 and len(runs[-1]) < size / 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    by_labels: dict[int, list[bool]] = defaultdict(list)
    for run in runs:
        by_labels[bisect_right(labelled, run[-1][0])] += [is_wrong for _, is_wrong in run]
    return [
        Step(count, Tally(len(wrong), sum(wrong)), or_more=is_cut_short and count == len(labelled))
        for count, wrong in by_labels.items()
    ]


def _results(user: User, key: str) -> list[tuple[datetime, bool]]:
    """When each spot check was drawn, and whether the model was wrong."""
    first = Judgment.objects.filter(ticket=OuterRef("ticket"), round=1)
    on_arrival = Subquery(first.values(choice=Likeliest("answers", key)))
    checks = SpotCheck.objects.answered().filter(if_visible(user, Value(True))).order_by("pk")
    rows = checks.values_list("drawn_at", "answers", on_arrival).iterator()
    return [(at, choice != said[key]) for at, said, choice in rows if choice and key in said]


def _times_labelled(user: User, key: str) -> tuple[list[datetime], bool]:
    """When each ticket was first labelled, in order, and whether there may be more."""
    is_held_out = Exists(SpotCheck.objects.filter(ticket=OuterRef("ticket")))
    labels = Label.objects.not_undone().filter(~is_held_out, criterion=key)
    rows = labels.values_list("ticket", "event__created_at", if_visible(user, Value(True)))
    first = list(rows[:MOST_LABELS_CHARTED])
    times = {ticket: at for ticket, at, is_visible in reversed(first) if is_visible}
    return sorted(times.values()), len(first) == MOST_LABELS_CHARTED
