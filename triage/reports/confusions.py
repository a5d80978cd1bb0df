"""Which departments the model takes for which, among the tickets that one person may see."""

from collections import defaultdict
from dataclasses import dataclass

from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion, Department
from triage.reports.likeliest import Likeliest
from triage.tickets.models import Label, SpotCheck, Ticket, TicketQuerySet
from triage.tickets.visibility import if_visible

# Of the whole desk's. Finding as many that one person may see could mean reading them all.
CONFUSION_WINDOW = 2000


@dataclass(frozen=True)
class Confusion:
    suggested: Department
    chosen: Department
    ticket_ids: list[int]


def confusions_for(user: User) -> list[Confusion]:
    """Where people chose another department than the likeliest one, commonest first.

    Corrections are counted along with spot checks, so this shows where errors lie, not how often.
    """
    key = CriteriaVersion.objects.latest().criteria.roles.department
    departments = Department.objects.in_bulk(field_name="key")
    cells = defaultdict(list)
    for pk, pair in sorted(_suggested_and_chosen(user, key).items(), reverse=True):
        if pair[0] != pair[1] and departments.keys() >= set(pair):
            cells[pair].append(pk)
    found = [Confusion(departments[a], departments[b], ids) for (a, b), ids in cells.items()]
    return sorted(found, key=lambda confusion: -len(confusion.ticket_ids))


def _suggested_and_chosen(user: User, key: str) -> dict[int, tuple[str | None, str | None]]:
    """By ticket. One that is unjudged, or out of the person's sight, has no suggestion."""
    suggested = if_visible(user, Likeliest("judgment__answers", key))
    checks = SpotCheck.objects.answered().order_by("-pk").values_list("pk", suggested, "answers")
    labels = Label.objects.not_undone().filter(criterion=key).reverse()
    # History is not judged, and would crowd out the tickets that were.
    said = labels.exclude(origin=Label.Origin.IMPORT).values_list("ticket", suggested, "option")
    pairs = {pk: (model, answers.get(key)) for pk, model, answers in checks[:CONFUSION_WINDOW]}
    return pairs | {
        pk: (model, chosen) for pk, model, chosen in list(said[:CONFUSION_WINDOW])[::-1]
    }


def confused_tickets(user: User, *, suggested: Department, chosen: Department) -> TicketQuerySet:
    """The tickets behind one confusion, newest first."""
    cells = {(c.suggested, c.chosen): c.ticket_ids for c in confusions_for(user)}
    ids = cells.get((suggested, chosen), [])
    return Ticket.objects.visible_to(user).filter(pk__in=ids).order_by("-pk")
