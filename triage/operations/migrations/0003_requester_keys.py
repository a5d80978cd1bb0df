from django.apps.registry import Apps
from django.db import migrations

from triage.tickets.requesters import requester_key


def renew_keys(apps: Apps, schema_editor: object) -> None:
    """Erasure goes by the key, which some people shared and others had two of."""
    tickets = apps.get_model("tickets", "Ticket").objects
    rows = tickets.filter(requester__contains="@").values_list("pk", "requester", "requester_key")
    stale = [(pk, who) for pk, who, key in rows.iterator() if key != requester_key(who)]
    for pk, who in stale:
        tickets.filter(pk=pk).update(requester_key=requester_key(who))


class Migration(migrations.Migration):
    dependencies = [("operations", "0002_erasure_and_retention"), ("tickets", "0001_initial")]

    operations = [migrations.RunPython(renew_keys, migrations.RunPython.noop)]
