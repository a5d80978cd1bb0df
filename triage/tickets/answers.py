"""Narrows a list to the tickets with some answers, however few have them."""

from collections.abc import Mapping

from django.db import connection
from django.db.models.expressions import RawSQL

from triage.sql import run
from triage.tickets.models import Ticket, TicketQuerySet
from triage.tickets.outcomes import HasOutcome

RARE_UP_TO = 10_000
MOST_COMBINATIONS = 5000

# SQLite cannot index the pairs within JSON, only the whole text. But tickets share few
# combinations of answers, and this hops along the index from each to the next.
_COMBINATIONS = """
    WITH RECURSIVE combinations(outcomes) AS (
        SELECT min(outcomes) FROM tickets_ticket
        UNION ALL
        SELECT (SELECT min(outcomes) FROM tickets_ticket WHERE outcomes > combinations.outcomes)
        FROM combinations WHERE outcomes IS NOT NULL
    )
    SELECT outcomes FROM combinations
"""


def with_answers(
    tickets: TicketQuerySet, chosen: Mapping[str, list[str]], *, status: str | None
) -> TicketQuerySet:
    """`chosen` has options' ids by criterion. Give `status` if the list keeps only that one."""
    tests = [HasOutcome(key, ids) for key, ids in chosen.items()]
    if connection.vendor == "sqlite" and _has_few_combinations():
        found = Ticket.objects.filter(outcomes__in=_combinations_passing(tests))
        ids = (found.filter(status=status) if status else found).values("pk")
        if (count := ids[: RARE_UP_TO + 1].count()) <= RARE_UP_TO:
            return tickets.filter(pk__in=ids) if count else tickets.none()
    return tickets.filter(*tests)


def _has_few_combinations() -> bool:
    return not run(f"{_COMBINATIONS} LIMIT 1 OFFSET %s", MOST_COMBINATIONS)


def _combinations_passing(tests: list[HasOutcome]) -> RawSQL:
    parts = [test.sqlite_for("outcomes") for test in tests]
    where = " AND ".join(sql for sql, _ in parts)
    return RawSQL(f"{_COMBINATIONS} WHERE {where}", [v for _, values in parts for v in values])
