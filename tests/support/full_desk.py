"""A desk with rows in every table, and a way to read all that a database holds."""

import uuid
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import count

from django.apps import apps
from django.db import connection

from tests.support import desk
from tests.support.mails import mail
from tests.support.reports import count_all
from tests.support.webhooks import subscribe
from triage.learning.examples import add_example
from triage.mail.mailboxes import save_mailbox
from triage.mail.models import Mailbox
from triage.mail.receiving import receive_mail
from triage.replies.writing import write_reply
from triage.routing.actions.annotating import add_note
from triage.routing.actions.labelling import label_ticket
from triage.routing.training.runs import train_once
from triage.sla.calendars import change_calendar, team_calendar
from triage.tickets.models import Ticket
from triage.webhooks.queueing import queue_deliveries

AWKWARD = "Tab\t, line\r\n, 'quote\" \\N \\. %s é 注文 🙂"
SAMPLES = {
    "BinaryField": bytes(range(256)),
    "BooleanField": True,
    "DateField": date(2026, 2, 28),
    "DateTimeField": datetime(2026, 3, 29, 1, 30, 0, 123456, UTC),
    "DecimalField": Decimal("0.05"),
    "DurationField": timedelta(days=-2, microseconds=1),
    "FloatField": 0.1 + 0.2,
    "GenericIPAddressField": "192.0.2.1",
    "JSONField": {"z": [1, 2.5, None, 2**60], "é": AWKWARD},
    "TextField": AWKWARD,
    "UUIDField": uuid.UUID(int=7),
}


def add_mailbox():
    mailbox = Mailbox(address="help@example.org", imap_host="127.0.0.1", smtp_host="127.0.0.1")
    return save_mailbox(mailbox=mailbox, secret="sample password")


def work_a_day():
    """Needs `local_models`, and 127.0.0.1 among the hosts that webhooks may reach."""
    admin = desk.add_user("admin", role="admin")
    agent = desk.add_user("agent", "billing")
    desk.Api("agent", "billing")
    change_calendar(calendar=team_calendar())
    mailbox = add_mailbox()
    subscribe("http://127.0.0.1:9/hooks")
    first = mail("Invoice 7 is wrong.", message_id="<1@x>", attach={"7.pdf": bytes(range(256))})
    ticket = receive_mail(raw=first, by=mailbox).ticket
    receive_mail(raw=mail("Any news?", in_reply_to="<1@x>", message_id="<2@x>"), by=mailbox)
    other = desk.arrive(f"Crash {AWKWARD}", metadata={"z": 1, "a": [0.1, None], "é": "注"})
    desk.work()
    label_ticket(ticket=other, answers={"department": "technical"}, by=admin)
    add_note(ticket=ticket, body="Asked accounts.", by=agent)
    write_reply(ticket=ticket, body="We have corrected it.", by=agent)
    desk.act(agent, desk.fresh(ticket), action="tag", text="invoices")
    desk.act(agent, desk.fresh(ticket), action="status:resolved")
    add_example(text="Refund me, please.", criterion="department", option="billing", by=admin)
    train_once()
    queue_deliveries()
    count_all()
    desk.arrive("This one still waits.")
    desk.arrive("Its id must never be given again.").delete()
    Ticket.objects.filter(pk=other.pk).update(paused_for=timedelta(days=3, microseconds=1))


def models():
    return apps.get_models(include_auto_created=True)


def fill_empty_tables():
    """With rows that make no sense, but have a value in every column."""
    numbers = count(1)

    def some_row(model):
        if row := model._base_manager.order_by("pk").first():
            return row
        fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
        return model._base_manager.create(**{field.name: value_for(field) for field in fields})

    def value_for(field):
        if field.is_relation:
            return some_row(field.related_model)
        if field.choices:
            return field.choices[0][0]
        if "Integer" in (kind := field.get_internal_type()):
            return 1
        return SAMPLES.get(kind) or str(next(numbers))

    for model in models():
        some_row(model)


def contents():
    """Every value as Django reads it, whichever the database."""
    assert not connection.in_atomic_block
    return {
        model._meta.db_table: [
            {name: _plain(name, value) for name, value in row.items()}
            for row in sorted(model._base_manager.values(), key=lambda r: r[model._meta.pk.attname])
        ]
        for model in models()
    }


def _plain(name, value):
    if name == "terms":  # PostgreSQL quotes and sorts them.
        return set(value.replace("'", "").split())
    return bytes(value) if isinstance(value, memoryview) else value
