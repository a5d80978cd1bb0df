import os
from datetime import timedelta

import pytest
from django.conf import settings as django_settings
from django.utils import timezone
from hypothesis import settings as hypothesis_settings

from tests.support import desk
from tests.support.models import FakeLearned, FakeModels
from tests.support.postgres import running_postgres
from tests.support.service import CALM_BILLING, running_service
from triage.backends import get_backend, get_local_backend
from triage.learning.active import taught_by
from triage.routing.queue.download import _warm_up

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    # The run on PostgreSQL repeats only the tests that touch the database.
    if not django_settings.USES_SQLITE:
        items[:] = [item for item in items if _uses_database(item)]
    # A slow file that starts last would keep one core busy while the others idle.
    slow_files = {item.path for item in items if _is_slow(item)}
    items.sort(key=lambda item: item.path not in slow_files)


def _is_slow(item):
    return item.path.parent.name in ("browser", "system") or item.get_closest_marker("models")


def _uses_database(item):
    return item.get_closest_marker("django_db") or {"db", "transactional_db"} & {*item.fixturenames}


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TEST_ALLOW_SKIPS") == "no" and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    if django_settings.USES_SQLITE:
        yield
    else:
        with running_postgres(django_settings.POSTGRES_FOLDER):
            yield


@pytest.fixture(scope="session")
def _service():
    with running_service() as service:
        yield service


@pytest.fixture
def service(_service, settings):
    """Makes the application judge through the service on loopback."""
    _service.reset()
    settings.BACKEND, settings.SYSTEMONE_BASE_URL = "systemone", _service.url
    get_backend.cache_clear()
    yield _service
    get_backend.cache_clear()


@pytest.fixture
def local_models(monkeypatch):
    """Makes the application judge with a stand-in for the local models."""
    models = FakeModels(**CALM_BILLING)
    monkeypatch.setattr("judgments.LocalBackend", lambda **_: models)
    monkeypatch.setattr("judgments.learning.Learned", FakeLearned)
    _forget_backends()
    yield models
    _forget_backends()


def _forget_backends():
    for cached in (get_backend, get_local_backend, taught_by, _warm_up):
        cached.cache_clear()


@pytest.fixture
def later(time_machine):
    return lambda seconds: time_machine.move_to(timezone.now() + timedelta(seconds=seconds))


@pytest.fixture
def judged(db, service):
    """Makes a ticket that the backend answered as scripted: by default, calm and for billing."""

    def judge(body="My invoice is wrong.", subject="", **scripts):
        service.answer(**scripts)
        ticket = desk.arrive(body, subject=subject)
        desk.work()
        return desk.fresh(ticket)

    return judge


@pytest.fixture
def api(db):
    return desk.Api()


@pytest.fixture
def admin(db):
    return desk.add_user("admin", role="admin")


@pytest.fixture
def agent(db):
    return desk.add_user("agent", "billing")


@pytest.fixture
def teammate(db):
    return desk.add_user("teammate", "billing")


@pytest.fixture
def outsider(db):
    return desk.add_user("outsider", "sales", can_review=False)
