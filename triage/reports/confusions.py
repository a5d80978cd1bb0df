"""Which departments the model takes for which, among the tickets that one person may see."""

from collections import defaultdict
from dataclasses import dataclass

from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion, Department
from triage.tickets.models import Label, SpotCheck, Ticket, TicketQuerySet
from triage.tickets.visibility import of_a_visible_ticket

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
    visible = of_a_visible_ticket(user)
    checks = SpotCheck.objects.answered().filter(visible).order_by("-pk")
    labels = Label.objects.not_undone().filter(visible, criterion=key).reverse()
    # History is not judged, and would crowd out the tickets that were.
    labels = labels.exclude(origin=Label.Origin.IMPORT)
    chosen = {
        pk: said.get(key) for pk, said in checks.values_list("pk", "answers")[:CONFUSION_WINDOW]
    }
    chosen.update(reversed(list(labels.values_list("ticket", "option")[:CONFUSION_WINDOW])))
    departments = Department.objects.in_bulk(field_name="key")
    cells = defaultdict(list)
    judged = Ticket.objects.filter(pk__in=chosen).exclude(judgment=None).order_by("-pk")
    for pk, answers in judged.values_list("pk", "judgment__answers"):
        pair = answers.get(key, {}).get("choice"), chosen[pk]
        if pair[0] != pair[1] and departments.keys() >= set(pair):
            cells[pair].append(pk)
    found = [Confusion(departments[a], departments[b], ids) for (a, b), ids in cells.items()]
    return sorted(found, key=lambda confusion: -len(confusion.ticket_ids))


def confused_tickets(user: User, *, suggested: Department, chosen: Department) -> TicketQuerySet:
    """The tickets behind one confusion, newest first."""
    cells = {(c.suggested, c.chosen): c.ticket_ids for c in confusions_for(user)}
    ids = cells.get((suggested, chosen), [])
    return Ticket.objects.visible_to(user).filter(pk__in=ids).order_by("-pk")
