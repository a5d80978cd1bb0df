"""SQLite's counterpart of the index of outcomes that 0003 gave PostgreSQL."""

from typing import Any

from django.db import migrations


def on_sqlite(statement: str) -> Any:
    def run(_: Any, editor: Any) -> None:
        if editor.connection.vendor == "sqlite":
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("tickets", "0004_message_author_key")]

    operations = [
        # A later migration that rebuilds the table must make it again. A test would say so.
        migrations.RunPython(
            on_sqlite("CREATE INDEX ticket_outcomes ON tickets_ticket (outcomes, status)"),
            on_sqlite("DROP INDEX ticket_outcomes"),
        ),
    ]
