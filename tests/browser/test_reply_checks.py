from playwright.sync_api import expect

from tests.support.browser import faults_of, hold, settled


def test_checking_and_copying_by_keyboard(visit, agent, judged, service):
    ticket = judged()
    service.answer(Polite=0.1)
    page = visit(ticket.get_absolute_url(), agent)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    draft, verdict = page.locator(".replying textarea"), page.locator("#reply-check")
    # The first keystroke asks the server to get ready. No key may wait for its answer.
    finish_preparing = hold(page, "**/checks/prepare/")
    page.keyboard.type("yRead the manual.")
    page.keyboard.press("Escape")
    page.keyboard.press("l")
    expect(verdict).to_contain_text("The reply is rude")
    finish_preparing()
    assert page.url.endswith(ticket.get_absolute_url())
    assert faults_of(page) == []

    page.keyboard.press("y")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Read the manual."
    page.keyboard.type("y Please.")
    expect(verdict).to_be_empty()

    # A verdict that arrives after more typing is about a text that is gone.
    release = hold(page, "**/check/")
    page.get_by_role("button", name="Check my reply").click()
    expect(verdict).to_have_text("Checking…")
    with page.expect_response("**/check/"):
        page.keyboard.type("y Thanks.")
        release()
    settled(page)
    expect(verdict).to_be_empty()
    expect(draft).to_have_value("Read the manual. Please. Thanks.")
