import pytest
from django.db import connection, transaction

from triage.prepared import Prepared, slot
from triage.tickets.models import Ticket

pytestmark = pytest.mark.django_db


def test_a_prepared_query_reads_what_is_stored_now():
    first = Ticket.objects.create(subject="One", metadata={"plan": "pro"})
    query = Prepared(Ticket.objects.filter(created_at__gte=slot("since")).order_by("pk"))
    assert query.all(since=first.created_at) == [first]

    second = Ticket.objects.create(subject="Two")

    assert query.all(since=first.created_at) == [first, second]
    assert query.all(since=second.created_at) == [second]
    found = query.first(since=first.created_at)
    assert (found.created_at, found.metadata) == (first.created_at, {"plan": "pro"})


@pytest.mark.parametrize("subject", ["%s", "100%", "' OR '1'='1", "退款"])
def test_a_slot_holds_text_as_text(subject):
    ticket = Ticket.objects.create(subject=subject, requester="a%s")
    Ticket.objects.create(subject="Another", requester="a%s")
    query = Prepared(Ticket.objects.filter(subject=slot("subject"), requester="a%s"))

    assert query.all(subject=subject) == [ticket]
    assert query.first(subject=f"{subject}!") is None


@pytest.mark.django_db(transaction=True)
def test_a_lock_outside_a_transaction_is_refused_as_by_django():
    ticket = Ticket.objects.create(subject="One")
    query = Prepared(Ticket.objects.select_for_update().filter(pk=slot("pk")))
    with transaction.atomic():
        assert query.first(pk=ticket.pk) == ticket

    if connection.features.has_select_for_update:
        with pytest.raises(transaction.TransactionManagementError):
            query.first(pk=ticket.pk)
