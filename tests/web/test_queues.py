from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape

from tests.support.desk import arrive, signed_in
from tests.support.service import TORN
from triage.intake.samples import SAMPLE_SOURCE
from triage.routing.handling import claim_ticket, set_status
from triage.tickets.choices import Status
from triage.tickets.models import Label, Ticket
from triage.web.views import queues


def listed(user, query=""):
    return signed_in(user).get(f"/tickets/?{query}").context["tickets"]


def test_a_queue_has_the_most_urgent_first_then_the_oldest(judged, agent):
    old, new, urgent = judged(), judged(), judged(is_urgent=True)
    assert listed(agent) == [urgent, old, new]
    assert listed(agent, "department=billing&priority=low") == [old, new]


def test_finished_tickets_leave_the_queue_and_stay_searchable(judged, agent):
    resolved, spam = judged(), judged(is_spam=True)
    set_status(ticket=resolved, status=Status.RESOLVED, by=agent)
    assert listed(agent) == []
    assert (listed(agent, "status=resolved"), listed(agent, "status=spam")) == ([resolved], [spam])
    assert set(listed(agent, "q=invoice")) == {resolved, spam}


def test_the_next_page_keeps_the_filters(judged, agent, monkeypatch):
    monkeypatch.setattr(queues, "PAGE_SIZE", 2)
    *_, last = (judged() for _ in range(3))
    page = signed_in(agent).get("/tickets/?department=billing")
    assert f'href="{escape("?department=billing&page=2")}"' in page.text
    assert listed(agent, "department=billing&page=2") == [last]


@pytest.mark.parametrize(
    "query", ["sort=nonsense", "priority=x&status=y", f"page={'9' * 30}", "page=-1", "q=inv%00oice"]
)
def test_nonsense_in_the_address_is_ignored(judged, agent, query):
    ticket = judged()
    assert listed(agent, query) == [ticket]


def test_a_search_that_is_too_long_says_so(agent):
    assert "The search was left out." in signed_in(agent).get(f"/tickets/?q={'a' * 301}").text


def test_the_board_counts_each_cell_with_its_oldest_wait(judged, admin):
    old, _ = judged(is_urgent=True), judged(is_urgent=True)
    judged(department=TORN)
    judged(is_spam=True)
    arrive()
    board = signed_in(admin).get("/").context["board"]
    urgent = board.rows[0].cells["urgent"]
    assert (urgent.count, urgent.oldest) == (2, old.created_at)
    counts = {routing: tally.count for routing, tally in board.by_routing.items()}
    assert counts == {"auto": 2, "review": 1, "waiting": 1, "confirmed": 0}


def test_the_dashboard_warns_when_review_waits_too_long(judged, agent):
    judged(department=TORN)
    assert "Waiting too long" not in signed_in(agent).get("/").text
    Ticket.objects.update(created_at=timezone.now() - timedelta(hours=3))
    assert "Waiting too long: 3 h" in signed_in(agent).get("/").text


def test_samples_go_in_one_step_with_their_labels(judged, admin, api):
    sample, real = judged(), judged()
    Ticket.objects.filter(pk=sample.pk).update(source=SAMPLE_SOURCE)
    api.label(sample, department="sales")
    client = signed_in(admin)
    assert "Remove the samples" in client.get("/").text
    assert "Remove the samples" not in client.post("/samples/remove/", follow=True).text
    assert (list(Ticket.objects.all()), Label.objects.count()) == ([real], 0)


@pytest.mark.parametrize("path", ["/", "/tickets/", "/tickets/?q=invoice", "/review/", "ticket"])
def test_queries_do_not_grow_with_the_tickets(judged, agent, admin, api, path):
    first, client = judged(), signed_in(admin)

    def queries_after_adding(*departments):
        for department in departments:
            claim_ticket(ticket=judged(department=department), by=agent)
            judged(department=TORN)
            judged(department=TORN)
            api.label(first, is_urgent=department == "sales")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(first.get_absolute_url() if path == "ticket" else path).text
        return len(queries)

    assert queries_after_adding("billing") == queries_after_adding("sales", "account", "technical")
