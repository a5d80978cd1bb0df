from playwright.sync_api import expect

from tests.support.browser import faults_of
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.models import Article


def test_one_key_inserts_a_suggestion(visit, judged, agent):
    body = "Open **Billing**.\n\n## Older ones\n\n- Ask us\n- Or [look](https://example.com)"
    article = save_article(article=Article(title="Download an invoice", body=body))
    page = visit(judged("Where can I download my invoice?").get_absolute_url(), agent)
    expect(page.get_by_role("region", name="Suggestions")).to_be_visible()
    reply = page.locator(".replying textarea")
    reply.fill("Hello,")
    page.keyboard.press("Escape")
    page.keyboard.press("3")
    expect(reply).to_have_value("Hello,\n\nOpen Billing.")
    assert faults_of(page) == []
    page.goto(article.get_absolute_url())
    assert faults_of(page) == []
