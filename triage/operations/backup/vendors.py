from django.db import connection

from triage.operations.backup import postgresql, sqlite
from triage.operations.backup.database import Database


def current_database() -> Database:
    if connection.vendor == "sqlite":
        return sqlite
    return postgresql
