"""How the model's accuracy has changed as people labelled more tickets."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Subquery

from judgments.thresholds import Tally
from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion
from triage.tickets.models import Judgment, Label, SpotCheck
from triage.tickets.visibility import of_a_visible_ticket

CHECKS_A_POINT = 50
MOST_POINTS = 20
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
    visible = of_a_visible_ticket(user)
    is_held_out = Exists(SpotCheck.objects.filter(ticket=OuterRef("ticket")))
    labels = Label.objects.not_undone().filter(visible, ~is_held_out, criterion=key)
    first = list(labels.values_list("ticket", "event__created_at")[:MOST_LABELS_CHARTED])
    labelled = sorted(dict(reversed(first)).values())
    checks = SpotCheck.objects.answered().filter(visible).order_by("pk")
    on_arrival = Judgment.objects.filter(ticket=OuterRef("ticket"), round=1).values("answers")
    results = [
        (drawn_at, judged[key]["choice"] != said[key])
        for drawn_at, said, judged in checks.values_list(
            "drawn_at", "answers", Subquery(on_arrival)
        ).iterator()
        if judged and key in said and "choice" in judged.get(key, {})
    ]
    size = max(CHECKS_A_POINT, -(-len(results) // MOST_POINTS))
    runs = [results[start : start + size] for start in range(0, len(results), size)]
    # A last run of a few checks would swing the line by chance.
    if len(runs) > 1 and len(runs[-1]) < size / 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    by_labels: dict[int, list[bool]] = defaultdict(list)
    for run in runs:
        by_labels[bisect_right(labelled, run[-1][0])] += [is_wrong for _, is_wrong in run]
    is_cut_short = len(first) == MOST_LABELS_CHARTED
    return [
        Step(count, Tally(len(wrong), sum(wrong)), or_more=is_cut_short and count == len(labelled))
        for count, wrong in by_labels.items()
    ]
