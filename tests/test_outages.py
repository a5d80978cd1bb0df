"""A database that is away or full: plain words, a 503, and work that goes on afterwards."""

import socket
import threading
from datetime import timedelta

import pytest
from django.db import DatabaseError, connection
from django.test import Client

from tests.support.desk import arrive, whereabouts
from tests.support.full_disk import disk_full_at, run_out_of_room
from tests.support.installation import PATIENCE, Installation
from triage.heartbeat import heartbeat
from triage.outages import DISK_FULL, UNREACHABLE, outage_behind
from triage.routing.tasks import sweep
from triage.tickets.models import Ticket


def test_a_ticket_that_finds_no_room_gets_503_and_can_be_sent_again(transactional_db, api):
    client = Client(
        raise_request_exception=False, headers={"Authorization": f"Bearer {api.secret}"}
    )
    ticket = {"body": "Hello", "external_id": "1"}
    with disk_full_at("routing_job"):
        refused = client.post("/api/v1/tickets/", ticket, "application/json")
    assert (refused.status_code, refused["Retry-After"]) == (503, "5")
    assert refused.json()["errors"][0]["message"].startswith(DISK_FULL)
    assert not Ticket.objects.exists()
    assert api.post(ticket).json()["external_id"] == "1"


def test_a_page_says_so_without_the_database(transactional_db, client, admin):
    client.force_login(admin)
    client.raise_request_exception = False
    with disk_full_at("FROM"):
        page = client.get("/")
    assert (page.status_code, DISK_FULL in page.text) == (503, True)
    assert 'href="">Try again<' in page.text


def test_a_task_logs_one_line_and_loses_nothing(transactional_db, caplog):
    ticket = arrive()
    with disk_full_at("routing_job"):
        sweep()
    assert caplog.messages == [f"{DISK_FULL} “triage.sweep” will run again."]
    assert whereabouts(ticket)[0] == "waiting"


def test_a_heartbeat_outlives_an_outage_and_a_bug(transactional_db):
    def lose_connection():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    recovered = threading.Event()
    fault = lose_connection if connection.vendor == "postgresql" else run_out_of_room
    beats = iter([fault, {}.popitem, Ticket.objects.count, recovered.set])
    with heartbeat(lambda: next(beats, bool)(), every=timedelta(milliseconds=5)):
        assert recovered.wait(PATIENCE)


def test_a_bug_is_no_outage(db):
    with pytest.raises(DatabaseError) as raised, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM no_such_table")
    assert outage_behind(raised.value) is None


def test_a_command_gives_up_on_a_database_that_never_answers(tmp_path):
    installation = Installation(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgres://triage@127.0.0.1:{silent.getsockname()[1]}/triage?connect_timeout=2"
        installation.environment["DATABASE_URL"] = url
        done = installation.run("migrate")
    assert (done.returncode, done.stderr.startswith(UNREACHABLE)) == (1, True)
