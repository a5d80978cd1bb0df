from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.desk import signed_in
from triage.tickets.choices import Status
from triage.tickets.models import Ticket


@pytest.mark.parametrize(
    ("old", "erased", "kept"),
    [
        (1, "<b>1 ticket", "More than 2"),
        (2, "<b>2 tickets", "<li>2"),
        (3, "More than 2 tickets", "The rest"),
    ],
)
def test_the_preview_says_where_it_stopped_counting(admin, judged, monkeypatch, old, erased, kept):
    monkeypatch.setattr("triage.operations.erasure.retention.MOST_COUNTED", 2)
    ids, then = [judged().pk for _ in range(4)], timezone.now() - timedelta(days=40)
    finished = Ticket.objects.filter(pk__in=ids[:old])
    finished.update(status=Status.RESOLVED, created_at=then, resolved_at=then)
    page = signed_in(admin).post("/admin/operations/erasure/retention/", {"days": 30}).text
    assert f"{erased} would be erased" in page
    assert f"{kept} would stay" in page
