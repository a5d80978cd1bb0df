"""`serve`: the web server, the worker and the sweeper in one process, on SQLite."""

import signal
import socket
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import httpx
import pytest

from tests.support.installation import PATIENCE, eventually
from tests.support.mail_to_webhook import check_a_mail_is_routed_and_told


def query(installation, sql):
    with closing(sqlite3.connect(installation.folder / "data" / "triage.sqlite3")) as database:
        return [value for (value,) in database.execute(sql)]


def test_a_first_start_invites_an_admin_and_routes_tickets_and_mail_without_a_warning(installation):
    server, client = installation.serve()
    assert client.get(server.says(r"http\S+/setup/\S+\n")[0].strip()).status_code == 200
    ticket = client.send_ticket(wait=10)
    assert (ticket["routing"], ticket["department"]) == ("auto", "billing")
    check_a_mail_is_routed_and_told(installation, client)
    assert server.stop(signal.SIGINT) == 0
    assert not any(word in server.log.read_text() for word in ("WARNING", "ERROR", "Traceback"))


def test_after_sigkill_with_a_backlog_every_ticket_is_judged_once(installation, service, gate):
    installation.environment["TRIAGE_JUDGMENTS_AT_ONCE"] = "1"
    service.on_request = lambda: len(service.requests) < 10 or gate.wait(PATIENCE)
    server, client = installation.serve()
    accepted = [client.send_ticket(f"Ticket {number}")["id"] for number in range(60)]
    eventually(lambda: len(service.requests) == 10)
    server.stop(signal.SIGKILL)
    gate.set()

    _, client = installation.serve()
    eventually(lambda: len(client.tickets(routing="auto")) == 60)
    assert query(installation, "SELECT ticket_id FROM tickets_judgment ORDER BY 1") == accepted
    # Only the call that was cut off is made again.
    calls = Counter(request.json["state"] for request in service.requests)
    assert Counter(calls.values()) == {1: 59, 2: 1}


def test_sigterm_lets_the_ticket_in_hand_finish(installation, service, gate):
    server, client = installation.serve()
    ticket = client.send_ticket()
    eventually(lambda: service.requests)
    server.popen.terminate()
    eventually(lambda: is_unanswered(client))
    gate.set()
    assert server.popen.wait(PATIENCE) == 0
    assert query(installation, "SELECT ticket_id FROM tickets_judgment") == [ticket["id"]]


def is_unanswered(client):
    try:
        client.get("/healthz", timeout=0.3)
    except httpx.TransportError:
        return True
    return False


def test_waiting_callers_always_leave_a_thread_for_others(installation, gate):
    installation.environment["TRIAGE_WEB_THREADS"] = "4"
    _, client = installation.serve()
    with ThreadPoolExecutor(12) as pool:
        answers = as_completed([pool.submit(client.send_ticket, wait=10) for _ in range(12)])
        unseated = [next(answers).result()["routing"] for _ in range(9)]
        assert len(client.tickets(routing="waiting")) == 12
        gate.set()
        seated = [answer.result()["routing"] for answer in answers]
    assert (unseated, seated) == (["waiting"] * 9, ["auto"] * 3)


def test_criteria_loaded_by_a_command_apply_without_a_restart(installation, service):
    _, client = installation.serve()
    client.send_ticket(wait=10)
    file = installation.folder / "criteria.json"
    file.write_text(installation.run("dump_criteria").stdout.replace('"billing"', '"money"'))
    installation.run("load_criteria", file).check_returncode()
    service.answer(department="money")
    ticket = client.send_ticket(wait=10)
    assert (ticket["department"], ticket["judgment"]["criteria_version"]) == ("money", 2)


def test_a_chunked_request_is_read_and_an_oversized_one_is_told_the_limit(installation):
    _, client = installation.serve()
    chunked = client.post("/api/v1/tickets/", content=iter([b'{"body": ', b'"Hello"}']))
    assert chunked.json()["body"] == "Hello"
    oversized = client.post("/api/v1/tickets/", content=b" " * 21 * 1024 * 1024)
    assert (oversized.status_code, "20 MB" in oversized.text) == (413, True)


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [
        ("TRIAGE_BACKEND", "hosted", "Use local or systemone"),
        ("TRIAGE_URL", "triage.example.com", "Give a scheme and a host"),
        ("DATABASE_URL", "postgres://triage@//no/such/folder/triage", "Cannot use the database"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_advice(installation, variable, value, advice):
    installation.environment |= {variable: value, "TRIAGE_JUDGMENT_DEADLINE": ""}
    result = installation.run("serve", "--port", "0")
    assert result.returncode == 1
    assert advice in result.stderr
    assert "Traceback" not in result.stderr


def test_a_port_in_use_stops_the_start_with_advice(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.run("serve", "--port", str(taken.getsockname()[1]))
    assert (result.returncode, "Try --port" in result.stderr) == (1, True)


def test_a_command_before_the_first_migration_says_to_migrate(installation):
    result = installation.run("create_key", "shop", "--role", "intake")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Run the migrate command" in result.stderr
