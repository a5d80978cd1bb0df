import pytest
from playwright.sync_api import expect

from tests.support.browser import faults_of, settled
from tests.support.chat import ChatServer, call, calls, refuses, says, use_chat_server
from tests.support.service import running_service
from triage.assist.drafts.running import write_due


@pytest.fixture
def chat(settings):
    with running_service(ChatServer) as server:
        yield use_chat_server(server, settings)


def test_an_agent_gets_a_draft_changes_it_and_takes_it_by_key(visit, judged, agent, chat):
    ticket = judged()
    page = visit(ticket.get_absolute_url(), agent)
    panel, reply = page.locator("#drafting"), page.locator(".replying textarea")
    change = page.get_by_label("Ask for a change")

    def write(*replies):
        expect(panel).to_contain_text("You can go on working")
        chat.replies = list(replies)
        write_due()
        expect(panel).not_to_contain_text("You can go on working")
        settled(page)

    page.keyboard.press("o")
    # A key waits for the menus to load, and would then land in a field that has the focus.
    expect(panel).to_contain_text("You can go on working")
    reply.fill("Hello Pat, ")
    write(calls(call("list_requester_tickets")), says("we are looking into your invoice."))
    expect(reply).to_be_focused()

    change.fill("shorter")
    change.press("Enter")
    write(refuses(402, "No credit"))
    expect(panel.get_by_role("alert")).to_contain_text("credit is used up")
    expect(change).to_have_value("shorter")
    panel.locator("summary").first.click()
    assert faults_of(page) == []

    panel.get_by_role("button", name="Try again").click()
    write(says("we are on it."))
    expect(change).to_have_value("")
    page.keyboard.press("o")
    expect(reply).to_have_value("Hello Pat, we are on it.")
    page.reload()
    expect(panel).to_contain_text("1 earlier draft")
    assert not ticket.messages.exists()
