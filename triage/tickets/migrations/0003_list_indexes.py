from typing import Any

from django.db import migrations, models
from django.db.models.functions import Coalesce, Least


def on_postgresql(statement: str) -> Any:
    def run(_: Any, editor: Any) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("tickets", "0002_search_index")]

    operations = [
        migrations.RemoveIndex(
            model_name="ticket",
            name="ticket_queue",
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                fields=[
                    "status",
                    "department",
                    "-priority",
                    "created_at",
                    "id",
                    "routing",
                    "assignee",
                    "snoozed_until",
                    "due_at",
                    "reply_due_at",
                ],
                name="ticket_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                fields=[
                    "status",
                    "routing",
                    "-priority",
                    "created_at",
                    "id",
                    "department",
                    "assignee",
                    "snoozed_until",
                ],
                name="ticket_routing",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["assignee", "id"], name="ticket_assignee"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                condition=models.Q(("snoozed_until__isnull", False)),
                fields=["status", "-priority", "created_at", "id", "snoozed_until"],
                name="ticket_snoozed",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                models.F("status"),
                Least(Coalesce("due_at", "reply_due_at"), Coalesce("reply_due_at", "due_at")),
                models.F("id"),
                name="ticket_next_due",
            ),
        ),
        # SQLite has no index for the pairs in a JSON object.
        migrations.RunPython(
            on_postgresql(
                "CREATE INDEX ticket_outcomes ON tickets_ticket USING gin (outcomes jsonb_path_ops)"
            ),
            on_postgresql("DROP INDEX ticket_outcomes"),
        ),
    ]
