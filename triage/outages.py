"""Tells a database that is away, or a full disk, from a bug. Both pass, and deserve plain words."""

import errno
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)

DISK_FULL = "The disk is full."
UNREACHABLE = "The database cannot be reached."
UNWRITABLE = "The database's file cannot be read or written. Its disk may be full."
BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: "The database is busy.",
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
}
POSTGRES_DISK_FULL = "53100"
# The connection failed, the server has no more of them, or it is stopping or starting.
POSTGRES_AWAY = ("08", "53300", "57P")


def outage_behind(error: BaseException | None) -> str | None:
    """A sentence that quotes nothing, so anyone may read it."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        return BY_SQLITE_CODE.get(getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error.__cause__, "sqlstate", None)
    # A full PostgreSQL also refuses new connections, and those errors have words but no code.
    if state == POSTGRES_DISK_FULL or os.strerror(errno.ENOSPC) in str(error):
        return DISK_FULL
    return UNREACHABLE if state is None or state.startswith(POSTGRES_AWAY) else None


@contextmanager
def postponed_by_outage(work: str) -> Iterator[None]:
    """For work that is tried again anyway. An outage ends it with one line and no traceback."""
    try:
        yield
    except Exception as error:
        if not (outage := outage_behind(error)):
            raise
        logger.warning("%s “%s” will run again.", outage, work)
