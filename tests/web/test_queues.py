from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import escape

from tests.support.desk import act, arrive, signed_in
from tests.support.service import TORN
from triage.inbox import queues
from triage.mail.models import Mailbox
from triage.routing.actions.handling import set_status
from triage.similarity.models import Incident
from triage.tickets.choices import SAMPLE_SOURCE, Status
from triage.tickets.models import Label, Ticket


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
    "query",
    [
        *("sort=nonsense", "priority=x&status=y", f"page={'9' * 30}", "page=-1"),
        *("q=inv%00oice", "department=bill%00ing"),
    ],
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


def test_a_real_ticket_merged_into_a_sample_reopens_when_that_goes(judged, admin):
    sample, real = judged(), judged()
    Ticket.objects.filter(pk=sample.pk).update(source=SAMPLE_SOURCE)
    act(admin, real, action=f"merge:{sample.pk}")
    signed_in(admin).post("/samples/remove/")
    assert listed(admin) == [real]


def test_the_dashboard_tells_admins_of_a_mailbox_that_fails(admin, agent):
    Mailbox.objects.create(address="help@example.com", imap_host="imap", last_error="Refused.")
    assert "help@example.com is not being read" in signed_in(admin).get("/").text
    assert "is not being read" not in signed_in(agent).get("/").text


def test_an_overdue_review_ticket_puts_a_banner_before_reviewers(judged, agent, outsider):
    judged(department=TORN)
    assert "in review is overdue" not in signed_in(agent).get("/tickets/").text
    Ticket.objects.update(due_at=timezone.now())
    assert "1 ticket in review is overdue" in signed_in(agent).get("/quality/").text
    assert "in review is overdue" not in signed_in(outsider).get("/tickets/").text


def test_each_view_lists_what_the_sidebar_counts(judged, agent):
    mine, snoozed, urgent, unsure = (
        judged(),
        judged(),
        judged(is_urgent=True),
        judged(department=TORN),
    )
    act(agent, mine, action="claim")
    act(agent, snoozed, action="snooze:hour")
    counts = signed_in(agent).get("/tickets/").context["counts"]
    for query, tickets, count in [
        ("", [urgent, mine, unsure], counts.open_count),
        ("assignee=me", [mine], counts.mine),
        ("assignee=none", [urgent, unsure], counts.unassigned),
        ("due=soon", [urgent], counts.due_soon),
        ("snoozed=true", [snoozed], counts.snoozed),
        ("routing=review", [unsure], counts.by_routing["review"].count),
    ]:
        assert (query, listed(agent, query), count) == (query, tickets, len(tickets))


def test_a_snoozed_ticket_comes_back_with_no_worker(judged, agent, later):
    ticket = judged()
    act(agent, ticket, action="snooze:hour")
    later(3601)
    assert listed(agent) == [ticket]


def test_the_filter_menu_offers_every_answer_and_a_chip_takes_it_off(judged, agent):
    judged()
    angry, client = judged(frustration=2), signed_in(agent)
    links = client.get("/tickets/menus/?department=billing").context["filters"]
    query = next(link.query for link in links if link.title == "Frustration: Very angry")
    page = client.get(f"/tickets/?{query}").context
    [chip] = page["heading"].chips
    assert (page["tickets"], page["heading"].title) == ([angry], "Billing")
    assert (chip.title, chip.query) == ("Frustration: Very angry", "department=billing")


def test_a_saved_view_is_its_owners_and_is_found_by_its_filters(agent, teammate):
    client = signed_in(agent)
    client.post("/tickets/view/?priority=high&department=billing&page=3", {"text": "Hot"})
    same = "/tickets/?department=billing&priority=high"
    assert client.get(same).context["heading"].title == "Hot"
    assert signed_in(teammate).get(same).context["heading"].title == "Billing"
    again = client.post("/tickets/view/?tag=vip", {"text": "Hot"}, follow=True)
    assert "You already have a view called" in again.text
    client.post("/tickets/view/?department=billing&priority=high", {"remove": ""})
    assert not agent.saved_views.exists()


def test_a_selected_ticket_stays_listed_when_arrivals_push_it_off(judged, agent, monkeypatch):
    monkeypatch.setattr(queues, "PAGE_SIZE", 1)
    chosen, urgent, hidden = judged(), judged(is_urgent=True), judged(department="sales")
    poll = f"/tickets/?ticket={chosen.pk}:0&ticket={hidden.pk}:0"
    page = signed_in(agent).get(poll, headers={"HX-Request": "true", "HX-Target": "rows"})
    assert page.context["tickets"] == [urgent, chosen]


def test_an_incident_leads_to_its_tickets(judged, agent, outsider):
    burst, _ = [judged(subject="The site is down") for _ in range(2)], judged()
    incident = Incident.objects.create(started_at=timezone.now(), last_arrival_at=timezone.now())
    for ticket in burst:
        incident.members.create(ticket=ticket)
    assert "2 similar tickets" in signed_in(agent).get("/").text
    assert listed(agent, f"incident={incident.pk}") == burst
    assert signed_in(outsider).post(f"/incidents/{incident.pk}/dismiss/").status_code == 404
    signed_in(agent).post(f"/incidents/{incident.pk}/dismiss/")
    assert "Likely incident" not in signed_in(agent).get("/").text
