import math
from contextlib import contextmanager
from itertools import count

from django.db import connection

NO_ROOM = "DO $$ BEGIN RAISE disk_full; END $$"


def run_out_of_room():
    """The database's own error. PostgreSQL has no limit to set, so it is told to raise it."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(NO_ROOM)
        (limit,) = cursor.execute("PRAGMA max_page_count").fetchone()
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            cursor.execute("CREATE TABLE filler AS SELECT zeroblob(100000000)")
        finally:
            cursor.execute(f"PRAGMA max_page_count = {limit}")


@contextmanager
def disk_full_at(words, *, times=math.inf):
    matches = count()

    def execute(run, sql, *arguments):
        if words in sql and next(matches) < times:
            run_out_of_room()
        return run(sql, *arguments)

    with connection.execute_wrapper(execute):
        yield
