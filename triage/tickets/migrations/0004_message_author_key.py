from itertools import islice
from typing import Any

from django.db import migrations, models

from triage.tickets.requesters import requester_key


def fill_keys(apps: Any, _: Any) -> None:
    messages = apps.get_model("tickets", "Message").objects
    follow_ups = messages.filter(kind="follow_up").only("author").iterator()
    while batch := list(islice(follow_ups, 500)):
        for follow_up in batch:
            follow_up.author_key = requester_key(follow_up.author)
        messages.bulk_update(batch, ["author_key"])


class Migration(migrations.Migration):
    dependencies = [("tickets", "0003_list_indexes")]

    operations = [
        migrations.AddField(
            model_name="message",
            name="author_key",
            field=models.CharField(
                help_text="Of a follow-up: the author's `requester_key`.", max_length=32, null=True
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("author_key__isnull", False)),
                fields=["author_key"],
                name="message_author",
            ),
        ),
        migrations.RunPython(fill_keys, migrations.RunPython.noop),
    ]
