"""Who counts as the same person decides whose tickets are erased."""

from importlib import import_module

import pytest
from django.apps import apps

from tests.support.desk import arrive
from triage.operations.erasure.requesters import erase_requester, preview_erasure
from triage.tickets.models import Ticket


@pytest.mark.parametrize(
    ("asked", "theirs", "other"),
    [
        ("pat@example.com", "Doe, Pat <Pat@example.com>", "Doe, Sam <sam@example.com>"),
        ("IT@Acme <pat@example.com>", "pat@example.com (Pat)", "IT@Acme <sam@example.com>"),
        ("@pat:example.com", "@Pat:example.com", "@pat:example.org"),
    ],
)
def test_only_the_whole_address_tells_a_person(db, asked, theirs, other):
    arrive(requester=theirs)
    kept = arrive(requester=other)
    erase_requester(requester=preview_erasure(asked).requester, by="A test")
    assert list(Ticket.objects.all()) == [kept]


def test_a_migration_renews_the_stored_keys(db):
    arrive(requester="Doe, Pat <pat@example.com>")
    Ticket.objects.update(requester_key="stale")
    import_module("triage.operations.migrations.0003_requester_keys").renew_keys(apps, None)
    assert preview_erasure("pat@example.com").tickets == 1
