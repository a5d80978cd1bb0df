import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, faults_of, hold, settled
from tests.support.desk import act, fresh, whereabouts
from tests.support.service import TORN


def press(page, *keys):
    """At a person's pace: each key waits for the page to answer the last."""
    for key in keys:
        page.locator("#menus dialog").first.wait_for(state="attached")
        settled(page)
        page.keyboard.press(key)


def choose(page, key, typed):
    press(page, key)
    page.keyboard.type(f"{typed}\n")


def shows(page, ticket):
    expect(page.locator("#pane h1")).to_have_text(ticket.subject)


def says(page, words):
    expect(page.locator("#toasts")).to_contain_text(words)


@pytest.fixture
def poll():
    """Saves waiting for the timers."""
    return lambda page: page.evaluate("""() => Promise.all(
        [...document.querySelectorAll("[data-while-visible]")]
            .map((source) => htmx.ajax("GET", source.getAttribute("hx-get"), { source }))
    )""")


def test_an_agents_morning_by_keyboard_alone(visit, judged, agent):
    urgent = judged(subject="Payouts failing", is_urgent=True)
    unsure = judged(subject="Which team?", department=TORN, frustration=2)
    subjects = ("A quote", "Refund", "Invoice copy", "VAT number", "Old card", "New card")
    quote, refund, copy, vat, *cards = (judged(subject=subject) for subject in subjects)
    page = visit("/", agent)

    # The most urgent ticket is claimed, noted and resolved.
    page.keyboard.press("n")
    shows(page, urgent)
    press(page, "i")
    page.keyboard.type("Bank confirms the retry.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".note")).to_contain_text("Bank confirms the retry.")
    expect(page.get_by_role("textbox", name="Internal note")).to_have_value("")
    press(page, "e")
    says(page, f"Resolved ticket {urgent}.")

    # The next in turn is in review.
    with page.expect_navigation():
        press(page, "n")
    page.keyboard.press("2")
    expect(page.get_by_text("Nothing left for you to review")).to_be_visible()

    # Then down the department's queue.
    with page.expect_navigation():
        page.keyboard.type("g1")
    press(page, "j", "j", "k", "Enter")
    shows(page, quote)
    choose(page, "d", "sal")
    shows(page, refund)
    press(page, "c")
    choose(page, "p", "high")
    choose(page, "t", "chargeback")
    says(page, "Tagged")
    press(page, "w")
    shows(page, copy)
    choose(page, "s", "tomorrow")
    shows(page, vat)
    press(page, "e")
    shows(page, cards[0])
    press(page, "u")
    shows(page, vat)

    # Two at once.
    press(page, "j")
    shows(page, cards[0])
    press(page, "x", "j")
    shows(page, cards[1])
    press(page, "x")
    choose(page, "h", "acc")
    says(page, "Handed 2 tickets over to Account.")

    with page.expect_navigation():
        choose(page, "/", "payouts")
    expect(page.locator("#rows b")).to_have_text([urgent.subject])
    press(page, "?")
    expect(page.get_by_text("Wrong department, hand over")).to_be_visible()
    assert faults_of(page) == []

    assert (fresh(urgent).status, fresh(urgent).assignee) == ("resolved", agent)
    assert [whereabouts(t)[1] for t in (unsure, quote)] == ["technical", "sales"]
    assert (fresh(refund).status, fresh(refund).priority_key) == ("pending", "high")
    assert [tag.name for tag in refund.tags.all()] == ["chargeback"]
    assert (fresh(copy).is_snoozed, fresh(vat).status) == (True, "open")
    assert [(whereabouts(t)[1], t.labels.count()) for t in cards] == [("account", 0)] * 2


def test_keys_wait_for_a_slow_server_and_reach_the_right_ticket(visit, judged, agent):
    first, second = judged(subject="First"), judged(subject="Second")
    page = visit("/", agent)
    release = hold(page, "**/menus/*")
    page.goto(f"/tickets/?ticket={first.pk}")
    page.keyboard.type("trefund\ncphigh\niSeen it")
    page.keyboard.press("Control+Enter")
    release()
    expect(page.locator(".note")).to_contain_text("Seen it")
    assert (fresh(first).status, fresh(first).priority_key) == ("open", "high")
    assert (fresh(first).assignee, first.tags.get().name) == (agent, "refund")

    release = hold(page, "**/act/")
    page.keyboard.type("eetlater\n")
    release()
    says(page, f"Tagged ticket {second}.")
    assert [fresh(ticket).status for ticket in (first, second)] == ["resolved", "open"]

    page.route("**/next/", lambda route: route.fulfill(status=204))  # The old page stays.
    with page.expect_response("**/next/"):
        page.keyboard.press("n")
    page.keyboard.press("t")
    assert page.locator("dialog[open]").count() == 0


def test_with_no_ticket_open_keys_act_on_the_row_under_the_cursor(visit, judged, agent):
    tickets = [judged(subject=subject) for subject in ("First", "Second", "Third")]
    page = visit("/tickets/", agent)
    press(page, "j", "p", "Escape", "j", "e")
    expect(page.locator(f"#ticket-{tickets[2].pk}")).to_be_focused()
    assert [fresh(ticket).status for ticket in tickets] == ["open", "resolved", "open"]


def test_answers_that_come_late_do_not_bring_back_a_ticket(visit, judged, agent, teammate):
    first, passed, last = (judged(subject=subject) for subject in ("First", "Second", "Third"))
    page = visit(f"/tickets/?ticket={first.pk}", agent)
    releases = [hold(page, f"**ticket={passed.pk}"), hold(page, f"**/{first.pk}/pulse/*")]
    page.locator("#onlookers").evaluate(
        "source => { htmx.ajax('GET', source.getAttribute('hx-get'), { source }) }"
    )
    act(teammate, first, action="claim")
    page.keyboard.type("jj")
    shows(page, last)
    for release, part in zip(releases, (f"ticket={passed.pk}", f"{first.pk}/pulse"), strict=True):
        with page.expect_response(re.compile(part)):
            release()
    press(page, "t")
    expect(page.get_by_role("dialog")).to_contain_text(f"Tag {last}")


def test_the_place_in_a_list_outlives_a_claim_and_a_poll(visit, judged, agent, poll):
    _, claimed, following = (judged(subject=subject) for subject in ("First", "Second", "Third"))
    page = visit(f"/tickets/?assignee=none&ticket={claimed.pk}", agent)
    press(page, "c")
    says(page, "Claimed")
    release = hold(page, f"**ticket={following.pk}")
    press(page, "j")
    page.set_viewport_size({"width": 1280, "height": 220})
    page.locator("#rows").evaluate("rows => rows.scrollTo(0, 10)")
    judged(subject="Newcomer")
    poll(page)
    expect(page.locator("#rows")).to_contain_text("Newcomer")
    expect(page.locator("#rows")).to_have_js_property("scrollTop", 10)
    release()
    shows(page, following)
    expect(page).to_have_url(re.compile(f"ticket={following.pk}$"))


def test_arrivals_and_changes_keep_the_selection_and_a_draft(visit, judged, agent, teammate, poll):
    first, second = judged(subject="First"), judged(subject="Second")
    page = visit(f"/tickets/?ticket={first.pk}", agent)
    press(page, "x", "i")
    page.keyboard.type("Half a")
    judged(subject="Newcomer", is_urgent=True)
    act(teammate, first, action="claim")
    poll(page)
    expect(page.locator("#rows b")).to_have_text(["Newcomer", "First", "Second"])
    expect(page.locator("#pane")).to_contain_text("teammate also has this ticket open")
    page.keyboard.type(" thought")
    draft = page.get_by_role("textbox", name="Internal note")
    expect(draft).to_have_value("Half a thought")
    expect(page.get_by_label(f"Select {first}")).to_be_checked()

    press(page, "Escape", "j")
    shows(page, second)
    expect(draft).to_have_value("")
    press(page, "k")
    shows(page, first)
    page.reload()
    expect(draft).to_have_value("Half a thought")


def test_the_second_to_claim_is_told_and_keeps_the_draft(visit, judged, agent, teammate):
    ticket = judged()
    page = visit(ticket.get_absolute_url(), agent)
    page.route("**/pulse/*", lambda route: route.fulfill(status=204))
    page.get_by_role("textbox", name="Internal note").fill("Mine")
    act(teammate, ticket, action="claim")
    page.get_by_role("button", name="Claim").click()
    says(page, "teammate has already claimed")
    expect(page.get_by_role("textbox", name="Internal note")).to_have_value("Mine")


def test_a_filter_is_kept_in_the_address_and_saved(visit, judged, agent):
    judged(subject="Calm one")
    judged(subject="Angry one", frustration=2)
    page = visit("/tickets/", agent)
    with page.expect_navigation(url=re.compile("answer=frustration")):
        choose(page, "f", "very angry")
    with page.expect_navigation():
        choose(page, "v", "Upset")
    expect(page.get_by_role("link", name="Upset")).to_have_attribute("aria-current", "page")
    expect(page.locator("#rows b")).to_have_text(["Angry one"])
    press(page, "*", "t")
    assert faults_of(page) == []


def test_a_phone_shows_the_list_or_the_ticket(visit, judged, agent):
    ticket = judged(subject="مرحبا، لم يصل المبلغ المسترد " * 40)
    page = visit("/tickets/", agent)
    page.set_viewport_size(PHONE)
    page.locator("[data-row]").click()
    expect(page.locator("#list")).to_be_hidden()
    expect(page.locator("#pane h1")).to_have_css("direction", "rtl")
    page.go_back()
    page.locator("[data-row]").click()
    page.get_by_role("button", name="Resolve").click()
    expect(page.get_by_text("Nothing here")).to_be_visible()
    assert fresh(ticket).status == "resolved"


def test_a_failed_change_is_shown_until_another_gets_through(visit, judged, agent, poll):
    ticket = judged(subject="Refund")
    page = visit("/", agent).context.new_page()  # Its console is expected to have an error.
    page.goto(f"/tickets/?ticket={ticket.pk}")
    page.route("**/act/", lambda route: route.fulfill(status=503), times=1)
    press(page, "e")
    warning = page.get_by_role("alert")
    expect(warning).to_be_visible()
    poll(page)
    assert warning.is_visible()
    press(page, "e")
    says(page, "Resolved")
    expect(warning).to_be_hidden()
