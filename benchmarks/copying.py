"""Multiplies a desk's tickets inside the database, which is far quicker than making each one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model

from triage.reports.models import Contribution
from triage.reports.totalling import Place, apply_changes, difference, stored_shares
from triage.tickets.models import Event, Judgment, Label, Message, SearchEntry, Tag, Ticket

MODELS = (Ticket, Judgment, Event, Label, Message, Tag, Contribution)
# Each copy has an order number of its own, so that the search index's vocabulary grows too.
FIRST_ORDER = 7_000_000

_INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s",
    "postgresql": "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s",
}


def copy_tickets(originals: list[int], *, count: int, agents: list[int]) -> None:
    """`originals` are the desk's first tickets, all counted. `agents` are consecutive ids.

    Each round of copies keeps their dates, and has new requesters and the next agent in turn.
    """
    sizes = [
        len(each) for each in (originals[: count - n] for n in range(0, count, len(originals)))
    ]
    contributions = Contribution.objects.filter(ticket__lte=originals[-1])
    sums = {
        n: difference([], stored_shares(contributions.filter(ticket__lte=originals[n - 1])))
        for n in {*sizes}
    }
    totals: dict[Place, Counter[str]] = defaultdict(Counter)
    with _unchecked(), transaction.atomic(), _unindexed():
        for turn, size in enumerate(sizes, start=1):
            _copy_round(last=originals[size - 1], turn=turn, agents=agents)
            for (day, department, agent), amounts in sums[size].items():
                agent = agent and agents[(agent - agents[0] + turn) % len(agents)]
                totals[day, department, agent].update(amounts)
        apply_changes(totals)
        for statement in connection.ops.sequence_reset_sql(no_style(), MODELS):
            _run(statement)


def _copy_round(*, last: int, turn: int, agents: list[int]) -> None:
    shift = {model: model.objects.aggregate(id=Max("pk", default=0))["id"] for model in MODELS}
    order = f"CAST({{}} + {shift[Ticket] + FIRST_ORDER} AS text)"
    changes = {
        "ticket_id": f"ticket_id + {shift[Ticket]}",
        "judgment_id": f"judgment_id + {shift[Judgment]}",
        "event_id": f"event_id + {shift[Event]}",
        "assignee_id": f"(assignee_id - {agents[0]} + {turn}) % {len(agents)} + {agents[0]}",
        "external_id": order.format("id"),
        "requester_key": f"'{turn}-' || substr(requester_key, 1, 24)",
    }
    for model in MODELS:
        own = changes | {"id": f"id + {shift[model]}"}
        _copy_rows(model, own, where=f"{'id' if model is Ticket else 'ticket_id'} <= {last}")
    word = order.format("rowid")
    terms = (
        f"terms || ' ' || {word}" if connection.vendor == "sqlite" else f"terms || {word}::tsvector"
    )
    changes = {"rowid": f"rowid + {shift[Ticket]}", "terms": terms}
    _copy_rows(SearchEntry, changes, where=f"rowid <= {last}")


def _copy_rows(model: type[Model], changes: dict[str, str], *, where: str) -> None:
    table, columns = model._meta.db_table, [field.column for field in model._meta.fields]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changes.get(column, f'"{column}"') for column in columns)
    _run(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {where}")


@contextmanager
def _unchecked() -> Iterator[None]:
    """Copies of sound rows need no check of their foreign keys."""
    is_sqlite = connection.vendor == "sqlite"
    _run("PRAGMA foreign_keys = OFF" if is_sqlite else "SET session_replication_role = replica")
    yield
    connection.close()


@contextmanager
def _unindexed() -> Iterator[None]:
    """Building an index at the end is quicker than adding to it."""
    indexes = {}
    with connection.cursor() as cursor:
        for model in (Ticket, SearchEntry):
            cursor.execute(_INDEXES[connection.vendor], [model._meta.db_table])
            indexes |= {name: sql for name, sql in cursor.fetchall() if sql and "UNIQUE" not in sql}
    for name in indexes:
        _run(f"DROP INDEX {name}")
    yield
    for sql in indexes.values():
        _run(sql)


def _run(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
