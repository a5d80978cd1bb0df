"""Draws spot checks as tickets arrive. The draw never looks at a ticket's answers."""

import random
from collections.abc import Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple

from django.db.models import Min
from django.utils import timezone

from triage.errors import Refused
from triage.learning.models import Example, Learner
from triage.learning.standings import is_certified
from triage.tickets.models import SpotCheck, Ticket, TicketQuerySet

MOST_CHECKS_A_DAY = 10_000
# A drawn ticket never trains, so even a small desk keeps most of its tickets for learning.
HIGHEST_RATE = 0.25
DAY = timedelta(days=1)

chance = random.Random()


class Budget(NamedTuple):
    """Spot checks a day. Once routing is certified, the lower of the two applies."""

    checks: int
    once_certified: int


def set_daily_budget(*, checks: int, once_certified: int | None = None) -> None:
    """0 turns spot checks off. Without `once_certified`, that number stays as it is."""
    if once_certified is None:
        once_certified = daily_budget().once_certified
    if not all(0 <= count <= MOST_CHECKS_A_DAY for count in (checks, once_certified)):
        raise Refused(f"Spot checks a day must be from 0 to {MOST_CHECKS_A_DAY:,}.")
    Learner.objects.update(checks_a_day=checks, checks_once_certified=once_certified)


def daily_budget() -> Budget:
    """As the admin set it."""
    return Budget(*Learner.objects.values_list("checks_a_day", "checks_once_certified").get())


def budget_in_force() -> int:
    budget = daily_budget()
    if budget.checks > budget.once_certified and is_certified():
        return budget.once_certified
    return budget.checks


def draw_spot_checks(tickets: Sequence[Ticket]) -> None:
    """For tickets that have just been stored, in order."""
    rolls = [chance.random() for _ in tickets]
    if (lowest := min(rolls, default=1)) >= HIGHEST_RATE or not (most := daily_budget().checks):
        return
    # With this many a day, none of these rolls would win, so counting can stop there.
    enough = most / max(lowest, 1e-9)
    if (tickets_a_day := _tickets_a_day(up_to=enough)) >= enough:
        return
    budget = budget_in_force()
    rate = min(HIGHEST_RATE, budget / tickets_a_day)
    if drawn := [ticket for ticket, roll in zip(tickets, rolls, strict=True) if roll < rate]:
        # A first day or a flood outruns the estimate. Twice the budget is rarely reached by chance.
        today = SpotCheck.objects.filter(drawn_at__gt=timezone.now() - DAY)
        room = 2 * budget - today.exclude(ticket__is_backlog=True).count()
        picked = first_of_their_text(drawn)[: max(0, room)]
        SpotCheck.objects.bulk_create(SpotCheck(ticket=ticket) for ticket in picked)


def _tickets_a_day(*, up_to: float) -> float:
    """The week's average keeps a quiet Sunday from raising Monday morning's rate."""
    if (today := _arrivals(1)[: ceil(up_to)].count()) >= up_to:
        return today
    return max(1, today, _arrivals(7)[: ceil(up_to * 7)].count() / 7)


def _arrivals(days: int) -> TicketQuerySet:
    return Ticket.objects.filter(is_backlog=False, created_at__gt=timezone.now() - days * DAY)


def first_of_their_text(tickets: list[Ticket]) -> list[Ticket]:
    """The first copy of a text decides for every copy whether it trains or certifies."""
    digests = [ticket.text_digest for ticket in tickets]
    copies = Ticket.objects.filter(text_digest__in=digests)
    first = dict(copies.values_list("text_digest").annotate(Min("pk")))
    examples = Example.objects.filter(text_digest__in=digests)
    taught = set(examples.values_list("text_digest", flat=True))
    return [t for t in tickets if first[t.text_digest] == t.pk and t.text_digest not in taught]
