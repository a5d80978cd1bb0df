import threading

import pytest

from judgments import LocalBackend
from tests.support.installation import PATIENCE, Installation


@pytest.fixture
def installation(tmp_path, service):
    """Judges through the service on loopback."""
    with Installation(tmp_path) as installation:
        installation.judge_with(service)
        installation.environment["TRIAGE_WEBHOOK_ALLOW"] = "127.0.0.1"
        yield installation


@pytest.fixture
def gate(service):
    """The service answers only while this is set."""
    gate = threading.Event()
    service.on_request = lambda: gate.wait(PATIENCE)
    yield gate
    gate.set()


@pytest.fixture(scope="session")
def prepared_models():
    LocalBackend().prepare()
