"""`bulk_create` for the few tables that an import fills by the hundred thousand.

Django builds an object for every row and compiles every value by itself, which was half the time
of a load. Here a row is a mapping, and a value that repeats the one above it is prepared once.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model
from django.db.models.options import Options

Rows = Sequence[Mapping[str, object]]
Fields = list["Field[Any, Any]"]
Values = list[tuple[Any, ...]]

# psycopg reads every placeholder of a long INSERT in Python, which takes longer than storing it.
FEWEST_COPIED = 10


def insert_rows(model: type[Model], rows: Rows) -> list[int]:
    """Rows have plain values, or else take defaults. Gives the ids that the database chose."""
    if not rows:
        return []
    database, meta = connections[DEFAULT_DB_ALIAS], model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    values = list(zip(*(_prepared(field, rows, database) for field in fields), strict=True))
    is_worth_copying = database.vendor == "postgresql" and len(rows) >= FEWEST_COPIED
    return (_copy if is_worth_copying else _insert)(database, meta, fields, values)


def _insert(
    database: BaseDatabaseWrapper, meta: "Options[Any]", fields: Fields, values: Values
) -> list[int]:
    places = f"({', '.join(['%s'] * len(fields))})"
    key = meta.auto_field and database.ops.quote_name(meta.auto_field.column)
    size, ids = database.ops.bulk_batch_size(fields, values), []
    with database.cursor() as cursor:
        for start in range(0, len(values), size):
            some = values[start : start + size]
            cursor.execute(
                f"INSERT INTO {_columns(database, meta, fields)} "
                f"VALUES {', '.join([places] * len(some))} {f'RETURNING {key}' if key else ''}",
                list(chain.from_iterable(some)),
            )
            ids += [pk for (pk,) in cursor.fetchall()] if key else []
    # Ids rise in the order of the values, whatever the order in which they come back.
    return sorted(ids)


def _copy(
    database: BaseDatabaseWrapper, meta: "Options[Any]", fields: Fields, values: Values
) -> list[int]:
    """COPY gives nothing back, so the ids are drawn first."""
    ids = []
    with database.cursor() as cursor, database.wrap_database_errors:
        if key := meta.auto_field:
            cursor.execute(
                "SELECT nextval((SELECT pg_get_serial_sequence(%s, %s)::regclass)) "
                "FROM generate_series(1, %s)",
                [meta.db_table, key.column, len(values)],
            )
            ids = [pk for (pk,) in cursor.fetchall()]
            fields, values = [key, *fields], [(pk, *r) for pk, r in zip(ids, values, strict=True)]
        with cursor.copy(f"COPY {_columns(database, meta, fields)} FROM STDIN") as copy:
            for row in values:
                copy.write_row(row)
    return ids


def _columns(database: BaseDatabaseWrapper, meta: "Options[Any]", fields: Fields) -> str:
    quote = database.ops.quote_name
    return f"{quote(meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"


def insert_objects(objects: Sequence[Model]) -> None:
    ids = insert_rows(type(objects[0]), [vars(each) for each in objects])
    for each, pk in zip(objects, ids, strict=True):
        each.pk, each._state.adding, each._state.db = pk, False, DEFAULT_DB_ALIAS


def _prepared(field: "Field[Any, Any]", rows: Rows, db: BaseDatabaseWrapper) -> Iterator[object]:
    name, default = field.attname, field.get_default()
    above = prepared = object()
    for row in rows:
        if (value := row.get(name, default)) is not above:
            above, prepared = value, field.get_db_prep_save(value, db)
        yield prepared
