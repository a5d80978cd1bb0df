from playwright.sync_api import expect

from tests.support.browser import faults_of
from tests.support.desk import arrive


def test_an_admin_erases_a_requester_and_sets_retention(visit, admin):
    def press(name):
        assert faults_of(page) == []
        page.get_by_role("button", name=name).click()

    arrive(subject="My invoice is wrong", requester="Pat Doe <pat@example.com>")
    page = visit("/admin/operations/erasure/", admin)
    page.get_by_label("Requester").fill("pat@example.com")
    press("Find")
    press("Erase for good")
    expect(page.get_by_role("cell", name="1 ticket")).to_be_visible()
    page.get_by_label("Days to keep").fill("90")
    press("Preview")
    press("Erase after 90 days")
    expect(page.get_by_text("erased after 90 days")).to_be_visible()
