from playwright.sync_api import expect

from tests.support.browser import faults_of, settled
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.models import Article


def test_one_key_inserts_a_suggestion(visit, judged, agent):
    body = (
        "Open **Billing**, [name].\n\n## Older ones\n\n- Ask us\n- Or [look](https://example.com)"
    )
    article = save_article(article=Article(title="Download an invoice", body=body))
    page = visit(judged("Where can I download my invoice?").get_absolute_url(), agent)
    reply = page.locator(".replying textarea")
    suggestions = page.get_by_role("region", name="Suggestions")
    expect(suggestions).to_be_visible()
    settled(page)
    # They load late, so they lie below all that they could push aside.
    assert suggestions.bounding_box()["y"] > reply.bounding_box()["y"]
    reply.fill("Hello")
    reply.select_text()
    page.keyboard.press("Escape")
    page.keyboard.press("3")
    expect(reply).to_have_value("Hello\n\nOpen Billing, [name].")
    page.keyboard.press("Control+z")
    expect(reply).to_have_value("Hello")
    page.keyboard.press("Escape")
    page.keyboard.type("3Pat")
    expect(reply).to_have_value("Hello\n\nOpen Billing, Pat.")
    assert faults_of(page) == []
    page.goto(article.get_absolute_url())
    assert faults_of(page) == []
