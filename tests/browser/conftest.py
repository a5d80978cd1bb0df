import pytest
from playwright.sync_api import expect

from tests.support.browser import WIDE, record_errors, running_chromium
from tests.support.desk import signed_in

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def chromium(django_db_setup):
    # Playwright runs an event loop on this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, running_chromium() as browser:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield browser


@pytest.fixture
def visit(chromium, live_server, transactional_db, service):
    """Opens a page in a window of its own. Any error in its console fails the test."""
    windows, errors = [], []

    def open_page(path, user=None):
        window = chromium.new_context(base_url=live_server.url, viewport=WIDE)
        windows.append(window)
        if user:
            session = signed_in(user).session.session_key
            window.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = window.new_page()
        record_errors(page, errors)
        page.goto(path)
        return page

    yield open_page
    seen = list(errors)
    for window in windows:
        window.close()
    assert seen == []
