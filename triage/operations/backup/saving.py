"""Writes a backup, while the server runs."""

from contextlib import closing
from pathlib import Path

from django.utils import timezone

from triage.errors import Refused
from triage.operations.backup.archive import Header, write_rows, writing
from triage.operations.backup.schema import applied_migrations, known_migrations, tables_after
from triage.operations.backup.vendors import current_database
from triage.snapshots import snapshot


def back_up(*, path: Path, overwrite: bool = False) -> int:
    """Gives the number of rows. The database need not be migrated up to this release."""
    database, count = current_database(), 0
    with snapshot():
        header = _header()
        for table in header.tables:
            table.last_id = database.last_id(table)
        with writing(path, header, overwrite=overwrite) as lines:
            for table in header.tables:
                with closing(database.rows_of(table)) as rows:
                    count += write_rows(lines, rows)
    return count


def _header() -> Header:
    applied = applied_migrations()
    if not applied:
        raise Refused("This database is empty. Check TRIAGE_DATA_DIR and DATABASE_URL.")
    if applied - known_migrations():
        raise Refused("A newer release of Triage has migrated this database. Back up with that.")
    return Header(made_at=timezone.now(), migrations=sorted(applied), tables=tables_after(applied))
