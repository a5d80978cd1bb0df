"""On PostgreSQL, a few rows are inserted and more are copied. Both must store the same."""

import pytest
from django.db import IntegrityError, transaction

from triage.inserting import FEWEST_COPIED, insert_objects
from triage.tickets.models import Ticket

AWKWARD = ["\\N", "\\.", "a\tb\r\nc\\", "%s '\"", "", "🙂 需要"]

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("count", [6, FEWEST_COPIED])]


def test_rows_keep_their_text_and_their_order(count):
    texts = (AWKWARD * count)[:count]
    tickets = [Ticket(body=text, metadata={text: [text, None]}) for text in texts]
    insert_objects(tickets)
    stored = Ticket.objects.order_by("pk").values_list("pk", "body", "metadata", "created_at")
    assert list(stored) == [(t.pk, t.body, t.metadata, t.created_at) for t in tickets]
    assert Ticket.objects.create().pk > tickets[-1].pk


def test_a_clash_is_djangos_own_error_and_stores_nothing(count):
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_objects([Ticket(external_id="same") for _ in range(count)])
    assert not Ticket.objects.exists()
