from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.support.browser import faults_of, settled
from tests.support.desk import fresh, whereabouts
from tests.support.service import TORN
from triage.routing.models import ReviewHold


@pytest.fixture
def backlog(visit, judged):
    return [judged(subject=f"Question {number}", department=TORN) for number in range(5)]


def shows(page, ticket):
    expect(page.locator("article h2")).to_have_text(ticket.subject)
    settled(page)


def test_each_key_answers_one_ticket_without_a_page_load(visit, backlog, agent):
    page = visit("/review/", agent)
    loads = []
    page.on("load", loads.append)
    expect(page.get_by_role("heading", name="Not sure: Billing or Technical?")).to_be_visible()
    assert faults_of(page) == []
    for ticket, key in zip(backlog, ["Enter", "2", "x", "s", "j"], strict=True):
        shows(page, ticket)
        page.keyboard.press(key)
    expect(page.get_by_text("You skipped 1.")).to_be_visible()
    expect(page.locator("#to-review .count")).to_have_text("1")

    accepted, corrected, off_topic, spam, skipped = map(fresh, backlog)
    assert (accepted.department.key, corrected.department.key) == ("billing", "technical")
    assert (off_topic.status, spam.status, skipped.routing) == ("resolved", "spam", "review")
    assert (loads, faults_of(page)) == ([], [])


def test_undo_walks_back_through_the_answers(visit, backlog, agent):
    first, second, third, *_ = backlog
    page = visit("/review/", agent)
    for key, following in [("3", second), ("s", third), ("u", second), ("u", first)]:
        page.keyboard.press(key)
        shows(page, following)
    assert whereabouts(first) == whereabouts(second) == ("review", None, "low")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_two_reviewers_get_different_tickets(visit, backlog, agent, teammate):
    mine, theirs = visit("/review/", agent), visit("/review/", teammate)
    shows(mine, backlog[0])
    shows(theirs, backlog[1])
    mine.keyboard.press("Enter")
    shows(mine, backlog[2])


def test_a_reviewer_who_walked_away_is_told_who_took_over(visit, backlog, agent, teammate):
    mine = visit("/review/", agent)
    ReviewHold.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    shows(visit("/review/", teammate), backlog[0])
    mine.keyboard.press("Enter")
    expect(mine.locator("#sitting .banner")).to_contain_text("teammate is reviewing")
    shows(mine, backlog[1])
    assert not backlog[0].labels.exists()


def test_the_hold_is_renewed_only_while_someone_is_there(visit, backlog, agent):
    page = visit("/tickets/", agent)
    page.clock.install()
    page.goto("/review/")
    renewals = []
    page.on("request", lambda request: request.method == "POST" and renewals.append(request))
    page.clock.fast_forward("05:00")
    page.mouse.move(400, 300)
    with page.expect_response(f"**/review/{backlog[0].pk}/hold/") as renewal:
        page.clock.fast_forward("00:31")
    assert (renewal.value.status, len(renewals)) == (204, 1)


def test_a_key_held_down_answers_one_ticket(visit, backlog, agent):
    page = visit("/review/", agent)
    page.keyboard.down("Enter")
    shows(page, backlog[1])
    page.keyboard.down("Enter")
    page.keyboard.press("3")
    shows(page, backlog[2])
    assert fresh(backlog[1]).department.key == "sales"


def test_keys_do_nothing_while_typing_or_when_turned_off(visit, backlog, agent):
    page = visit("/review/", agent)
    page.keyboard.type("/s1x")
    expect(page.get_by_role("searchbox")).to_have_value("s1x")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    page.get_by_label("Turn shortcuts off").check()
    page.reload()
    page.keyboard.press("s")
    page.get_by_role("button", name="Sales").click()
    shows(page, backlog[1])
    assert fresh(backlog[0]).department.key == "sales"
