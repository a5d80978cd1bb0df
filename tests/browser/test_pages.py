import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, faults_of
from tests.support.desk import PASSWORD, arrive, work
from tests.support.service import TORN
from triage.accounts.setup import issue_setup_token
from triage.routing.models import ModelDownload


def test_every_page_is_accessible_and_fits_a_phone(visit, judged, admin):
    judged(is_urgent=True)
    judged(department=TORN)
    judged(is_spam=True)
    awkward = judged(subject="long" * 300, body="x" * 5000, is_urgent=0.5)
    # The other browser tests check the other kinds of page as they pass them.
    paths = ["/", f"/tickets/?ticket={awkward.pk}", "/tickets/?assignee=me", "/tickets/new/"]
    paths += ["/criteria/", "/password/", "/admin/accounts/user/add/", "/admin/sla/calendar/"]
    paths += ["/admin/criteria/department/", "/status/"]
    page = visit("/sign-in/")
    assert faults_of(page) == []
    page = visit("/", admin)
    for path in paths:
        page.goto(path)
        assert (path, faults_of(page)) == (path, [])


def test_the_first_admin_tries_a_ticket_while_the_models_download(visit, settings):
    settings.BACKEND = "local"
    ModelDownload.objects.create(share=0.4)
    page = visit(f"/setup/{issue_setup_token()}/")
    page.get_by_label("Username").fill("admin")
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "40")
    expect(page.locator("#command")).to_contain_text("Bearer trg_")
    page.get_by_role("button", name="Judge it").click()
    expect(page.get_by_text("It will be judged as soon as")).to_be_visible()

    settings.BACKEND = "systemone"
    expect(page.get_by_text("The models are ready.", exact=True)).to_be_visible()
    expect(page.get_by_text("Would go to Billing")).to_be_visible()
    assert faults_of(page) == []


def test_the_dashboard_keeps_up_and_each_cell_opens_its_queue(visit, judged, agent):
    page = visit("/", agent)
    judged(subject="Calm one")
    judged(subject="Urgent one", is_urgent=True)
    page.locator(".board .filled.urgent").click()
    expect(page.locator(".queue b")).to_have_text(["Urgent one"])


def test_a_waiting_ticket_shows_its_answers_when_they_come(visit, agent):
    page = visit(arrive().get_absolute_url(), agent)
    expect(page.locator("#pane")).to_contain_text("Waiting to be judged")
    work()
    expect(page.get_by_role("button", name="Billing 100%")).to_be_visible()


def test_the_menu_opens_on_a_phone(visit, agent):
    page = visit("/", agent)
    page.set_viewport_size(PHONE)
    expect(page.get_by_role("link", name="My tickets")).to_be_hidden()
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="My tickets").click()
    expect(page).to_have_url(re.compile(r"assignee=me$"))


def test_the_api_page_sends_a_request(visit, api):
    page = visit("/api/v1/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill(api.secret)
    page.keyboard.press("Enter")
    page.locator(".auth-btn-wrapper .btn-done").click()
    page.locator("[id$=api_v1_tickets_list] .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"results": []')
    page.locator("[id$=api_v1_tickets_create] .opblock-summary-control").click()
    expect(page.get_by_text("Request body")).to_be_visible()
    assert faults_of(page) == []
