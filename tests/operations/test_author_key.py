from importlib import import_module

from django.apps import apps

from tests.support.desk import arrive
from triage.intake.follow_ups import accept_follow_up
from triage.tickets.models import Message
from triage.tickets.requesters import requester_key


def test_a_follow_up_has_its_authors_key_even_if_it_is_older_than_the_column(db):
    ticket, expected = arrive(), [requester_key("pat@example.com"), None]
    accept_follow_up(ticket=ticket, body="Me too.", author="Pat <Pat@example.com>")
    ticket.messages.create(kind=Message.Kind.REPLY, author="pat@example.com", body="Hello")
    assert [message.author_key for message in ticket.messages.all()] == expected
    ticket.messages.update(author_key=None)
    import_module("triage.tickets.migrations.0004_message_author_key").fill_keys(apps, None)
    assert [message.author_key for message in ticket.messages.all()] == expected
