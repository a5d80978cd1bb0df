import pytest

from tests.support.chat import ChatServer, use_chat_server
from tests.support.service import running_service


@pytest.fixture(scope="session")
def _chat_server():
    with running_service(ChatServer) as server:
        yield server


@pytest.fixture
def chat(_chat_server, settings, monkeypatch):
    monkeypatch.setattr("triage.assist.drafts.chat.loop.FIRST_WAIT", 0)
    return use_chat_server(_chat_server, settings)
