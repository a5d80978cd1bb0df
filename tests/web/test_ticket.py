import pytest
from django.test import Client
from django.utils.html import escape

from tests.support.desk import add_user, fresh, retire, signed_in, whereabouts
from tests.support.service import TORN, Reply
from triage.tickets.models import Ticket
from triage.web.views import tickets

MARKUP = '<b onmouseover="x()">hi</b> {{ 7*7 }}'
HUGE = "9" * 30


def act(user, ticket, **fields):
    """Posts from a page that showed `ticket` as it was when the test read it."""
    form = {"revision": ticket.revision, **fields}
    return signed_in(user).post(f"/tickets/{ticket.pk}/act/", form, follow=True)


@pytest.fixture
def no_wait(monkeypatch):
    monkeypatch.setattr(tickets, "SECONDS_FOR_A_NEW_TICKET", 0)


def test_the_page_explains_the_decision(judged, agent):
    page = signed_in(agent).get(judged(department=TORN).get_absolute_url())
    for words in ["Not sure: Billing or Technical?", "48%", "jev-1.13.0", "version&nbsp;1"]:
        assert words in page.text


def test_the_second_to_claim_is_told_who_was_first(judged, agent, teammate):
    ticket = judged()
    act(agent, ticket, action="claim")
    assert "agent has already claimed" in act(teammate, ticket, action="claim").text
    history = act(agent, fresh(ticket), action="release").text
    assert ("</b> claimed it" in history, "</b> released it" in history) == (True, True)
    assert fresh(ticket).assignee is None


def test_a_change_from_an_outdated_page_is_refused(judged, agent, teammate):
    ticket = judged()
    act(agent, ticket, priority="high")
    assert f"agent changed ticket {ticket} first." in act(teammate, ticket, priority="low").text
    assert fresh(ticket).priority_key == "high"


def test_a_correction_that_hands_the_ticket_on_says_where_it_went(judged, agent):
    ticket = judged()
    page = act(agent, ticket, criterion="department", answer="sales")
    assert (page.request["PATH_INFO"], "is in Sales" in page.text) == ("/tickets/", True)
    assert ticket.labels.get().origin == "correction"


def test_unsure_urgency_is_asked_until_someone_answers(judged, agent):
    ticket = judged(is_urgent=0.5)
    assert "Is it?" in signed_in(agent).get(ticket.get_absolute_url()).text
    assert "Is it?" not in act(agent, ticket, criterion="is_urgent", answer="true").text
    assert whereabouts(ticket) == ("auto", "billing", "urgent")


@pytest.mark.parametrize("status", ["pending", "resolved", "spam"])
def test_each_status_can_be_taken_back(judged, agent, status):
    ticket = judged()
    act(agent, ticket, status=status)
    assert fresh(ticket).status == status
    assert "is in Billing" in act(agent, fresh(ticket), status="open").text


def test_next_follows_the_queue_and_passes_over_a_colleagues_ticket(judged, agent, teammate):
    old, theirs, new, urgent = judged(), judged(), judged(), judged(is_urgent=True)
    act(teammate, theirs, action="claim")
    pages = [signed_in(agent).get(ticket.get_absolute_url()) for ticket in (urgent, old, new)]
    assert [page.context["following"] for page in pages] == [old, new, None]


def test_a_failed_judgment_shows_its_cause(judged, service, admin):
    service.replies = [Reply(401)]
    ticket = judged()
    assert "Some tickets could not be judged." in signed_in(admin).get("/").text
    assert "Judge again" in signed_in(admin).get(ticket.get_absolute_url()).text
    assert "judged again in a moment" in act(admin, ticket, action="retry").text


def test_a_resolved_ticket_of_a_retired_department_still_opens(judged, agent):
    ticket = judged()
    act(agent, ticket, status="resolved")
    retire("billing")
    page = signed_in(agent).get(ticket.get_absolute_url())
    assert (page.status_code, 'value="billing"' in page.text) == (200, False)


@pytest.mark.parametrize(
    "form",
    [{}, {"status": "x"}, {"priority": "\0"}, {"criterion": "department", "answer": "legal"}],
)
def test_a_senseless_post_changes_nothing(judged, agent, form):
    ticket = judged()
    [message] = act(agent, ticket, **form).context["messages"]
    assert message.level_tag == "error"
    assert fresh(ticket).revision == ticket.revision


def test_an_id_of_thirty_digits_finds_nothing(judged, agent):
    judged(department=TORN)
    client = signed_in(agent)
    assert client.get(f"/tickets/{HUGE}/").status_code == 404
    assert client.get(f"/review/?ticket={HUGE}").status_code == 200
    for action in ("", "skip/", "hold/"):
        assert client.post(f"/review/{HUGE}/{action}", {"skipped": HUGE}).status_code < 300


def test_a_post_from_another_site_is_refused(judged, agent):
    ticket, client = judged(), Client(enforce_csrf_checks=True)
    client.cookies = signed_in(agent).cookies
    assert "The form has expired" in client.post(f"/tickets/{ticket.pk}/act/").text


def test_the_form_makes_a_ticket_and_drops_nul(agent, no_wait):
    form = {"subject": "Pay\0outs", "body": "One\r\ntwo", "requester": "Pat <pat@example.com>"}
    page = signed_in(agent).post("/tickets/new/", form, follow=True)
    ticket = Ticket.objects.get()
    assert (ticket.subject, ticket.body, page.context["ticket"]) == ("Payouts", "One\ntwo", ticket)


@pytest.mark.parametrize("body", [" \n ", "x" * 1_100_000], ids=["blank", "huge"])
def test_a_refused_form_keeps_what_was_typed(agent, body):
    page = signed_in(agent).post("/tickets/new/", {"body": body, "requester": "pat@example.org"})
    assert page.context["form"].errors
    assert ('value="pat@example.org"' in page.text, Ticket.objects.count()) == (True, 0)


def test_what_people_type_stays_text(judged):
    user = add_user("typist", "billing", name=MARKUP)
    ticket, _ = (judged(MARKUP, subject=MARKUP, department=TORN) for _ in range(2))
    Ticket.objects.update(requester=MARKUP, metadata={MARKUP: MARKUP})
    act(user, ticket, action="claim")
    client = signed_in(user)
    paths = ["/", "/tickets/", f"/tickets/?q={MARKUP}", "/review/", ticket.get_absolute_url()]
    pages = [client.get(path) for path in paths]
    pages.append(client.post(f"/review/{ticket.pk}/skip/", headers={"HX-Request": "true"}))
    for page in pages:
        assert escape(MARKUP) in page.text
        assert "<b onmouseover" not in page.text


def test_a_crash_shows_a_page_of_ours(agent, monkeypatch):
    monkeypatch.delattr(tickets, "NewTicketForm")
    client = signed_in(agent)
    client.raise_request_exception = False
    page = client.get("/tickets/new/")
    assert (page.status_code, "Something went wrong" in page.text) == (500, True)
