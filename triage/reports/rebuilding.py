"""Checks every ticket against its contribution, and their sums against the totals.

Only what is wrong is written. So the reports stay whole meanwhile, and stopping does no harm.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from django.db import transaction

from triage.batches import PAUSE_SECONDS
from triage.locks import take_turns
from triage.reports.models import Contribution, DayTotal
from triage.reports.totalling import (
    LOCK,
    READ_FIELDS,
    SLICE,
    Changes,
    apply_changes,
    catch_up,
    difference,
    shares_of,
    stored_shares,
    sums_of,
)
from triage.sla.calendars import team_zone
from triage.snapshots import snapshot
from triage.tickets.models import Ticket

READ_AT_ONCE = 900
# A correction is checked, since another rebuild may have made it too. Retention keeps taking
# contributions away, so the checks must end.
MOST_CORRECTIONS = 3


def rebuild_totals() -> None:
    for tickets in _all_tickets():
        Ticket.objects.filter(pk__in=_miscounted(tickets)).update(is_counted=False)
    catch_up(seconds=math.inf)
    for _ in range(MOST_CORRECTIONS):
        if not (drift := _drift()):
            break
        _correct(drift)


def _all_tickets() -> Iterator[list[Ticket]]:
    """Unlocked, because whoever changes one meanwhile marks it."""
    in_order = Ticket.objects.only(*READ_FIELDS).order_by("pk")
    tickets = list(in_order[:READ_AT_ONCE])
    while tickets:
        yield tickets
        tickets = list(in_order.filter(pk__gt=tickets[-1].pk)[:READ_AT_ONCE])


def _miscounted(tickets: Sequence[Ticket]) -> list[int]:
    rows = Contribution.objects.filter(ticket__gte=tickets[0].pk, ticket__lte=tickets[-1].pk)
    stored = {share.ticket_id: share for share in stored_shares(rows)}
    right = {share.ticket_id: share for share in shares_of(tickets, team_zone())}
    return [ticket.pk for ticket in tickets if stored.get(ticket.pk) != right.get(ticket.pk)]


def _drift() -> Changes:
    """What the totals lack. Counting changes both sides alike, so it holds after the snapshot."""
    with snapshot():
        drift = difference([], stored_shares(Contribution.objects.all()))
        for place, sums in sums_of(DayTotal.objects.all()):
            drift.setdefault(place, Counter()).subtract(sums)
    return {place: change for place, change in drift.items() if any(change.values())}


def _correct(drift: Changes) -> None:
    by_day = iter(sorted(drift, key=lambda place: place[0]))
    while places := list(islice(by_day, SLICE)):
        with transaction.atomic():
            take_turns(LOCK)
            apply_changes({place: drift[place] for place in places})
        time.sleep(PAUSE_SECONDS)
