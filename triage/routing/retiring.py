"""Moves the tickets of departments that are retired, or brought back.

There may be many thousands, so publishing does one batch and each sweep another.
"""

import logging
from collections.abc import Iterable, Mapping

from django.db import transaction

from triage.criteria.models import Department
from triage.logs import containing_bugs
from triage.routing.placing import lock, place
from triage.tickets.choices import UNFINISHED
from triage.tickets.models import Ticket

logger = logging.getLogger(__name__)

BATCH = 50


def name_heirs(retired: Iterable[Department], moves: Mapping[str, str]) -> None:
    """What one of them had yet to inherit goes where its own tickets go."""
    heirs = Department.objects.in_bulk(moves.values(), field_name="key")
    for old in retired:
        line = Department.objects.filter(pk=old.pk) | Department.objects.filter(heir=old)
        line.update(heir=heirs.get(moves.get(old.key)), recalled_up_to=None)


def recall_tickets(revived: Iterable[Department]) -> None:
    Department.objects.filter(pk__in=[each.pk for each in revived]).update(
        heir=None, recalled_up_to=0
    )


def move_some_tickets() -> None:
    departments = list(Department.objects.all())
    _empty([each for each in departments if each.is_retired])
    if cursors := [each.recalled_up_to for each in departments if each.recalled_up_to is not None]:
        _recall(after=min(cursors))


def _empty(retired: list[Department]) -> None:
    """Also catches a ticket that was routed in the moment its department was retired."""
    left = Ticket.objects.filter(status__in=UNFINISHED, department__in=retired)
    # Given a limit, PostgreSQL might read every ticket to find that none is left.
    _place_again(list(left.values_list("pk", flat=True))[:BATCH])


def _recall(*, after: int) -> None:
    waiting = Ticket.objects.in_review().filter(pk__gt=after).order_by("pk")
    ids = list(waiting.values_list("pk", flat=True)[:BATCH])
    _place_again(ids)
    reached = ids[-1] if len(ids) == BATCH else None
    Department.objects.filter(recalled_up_to=after).update(recalled_up_to=reached)


def _place_again(ids: list[int]) -> None:
    for ticket_id in ids:
        with containing_bugs(logger), transaction.atomic():
            if ticket := lock(ticket_id):
                place(ticket)
