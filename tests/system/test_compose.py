"""docker-compose.yml: what it declares, and its commands and health checks run as processes."""

import json
import os
import re
import socket
import subprocess
from urllib.parse import urlsplit

import yaml

from tests.support.installation import PATIENCE, ROOT, eventually
from tests.support.production import Production

COMPOSE = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]
MARK = "zqxmarked"
# PostgreSQL's refusal quotes the row.
REFUSE_TICKETS = "ALTER TABLE tickets_ticket ADD CONSTRAINT refused CHECK (body = '') NOT VALID"
SPOIL_CHECK_INS = f"""
    CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '{MARK}'; END $$;
    CREATE TRIGGER spoil BEFORE UPDATE ON operations_checkin EXECUTE FUNCTION spoil()"""


def test_one_step_migrates_and_the_application_waits_for_it():
    assert [name for name, each in SERVICES.items() if "migrate" in each.get("command", "")] == [
        "migrate"
    ]
    for name in ("web", "worker", "beat"):
        awaited = SERVICES[name]["depends_on"]["migrate"]
        assert awaited == {"condition": "service_completed_successfully"}


def test_every_service_that_stays_has_a_health_check_and_restarts():
    for name in SERVICES.keys() - {"migrate"}:
        assert SERVICES[name]["healthcheck"]["test"]
        assert SERVICES[name]["restart"] == "unless-stopped"


def test_it_keeps_its_data_and_opens_one_port_on_loopback():
    assert SERVICES["postgres"]["volumes"] == ["database:/var/lib/postgresql/data"]
    assert SERVICES["web"]["volumes"] == SERVICES["worker"]["volumes"] == ["models:/cache"]
    ports = [port for each in SERVICES.values() for port in each.get("ports", [])]
    assert ports == ["127.0.0.1:8000:8000"]


def test_no_secret_has_a_default_and_the_image_is_not_root():
    secrets = re.findall(r"(?:PASSWORD: |SECRET_KEY: |://triage:)(\S+)", COMPOSE)
    assert [bool(re.fullmatch(r"\$\{\w+:\?set", secret)) for secret in secrets] == [True] * 3
    assert re.findall(r"^USER (.+)", (ROOT / "Dockerfile").read_text(), re.M) == ["1000"]


def test_the_worker_and_beat_refuse_a_weak_secret(tmp_path):
    with Production(tmp_path) as production:
        production.environment["TRIAGE_SECRET_KEY"] = "change-me"
        for container in (production.add_worker(), production.beat.start()):
            assert container.process.popen.wait(PATIENCE) != 0
            assert "at least 32 random characters" in container.process.log.read_text()


def is_healthy(production, name):
    here = {
        "$$": "$",
        "--host 127.0.0.1": f"--host '{production.postgres.folder}'",
        "127.0.0.1:8000": urlsplit(production.address).netloc,
        "-p 6379": f"-p {urlsplit(production.environment['REDIS_URL']).port}",
    }
    pattern = "|".join(map(re.escape, here))
    check = re.sub(pattern, lambda found: here[found[0]], SERVICES[name]["healthcheck"]["test"])
    ran = subprocess.run(check, shell=True, env=production.environment, capture_output=True)
    return ran.returncode == 0


def send_malformed_request(address):
    with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as connection:
        connection.sendall(f"GET /?q={MARK} {MARK}\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)


def test_the_health_checks_pass_and_fail_and_the_logs_are_json_without_text(tmp_path, service):
    with Production(tmp_path) as production:
        production.judge_with(service)
        production.prepare()
        ours = {"web": production.web, "beat": production.beat}
        assert not any(is_healthy(production, name) for name in ("web", "worker", "beat"))
        # A worker that has never reached Redis judges all the same.
        production.redis.kill()
        client = production.serve()
        client.once_judged(client.send_ticket())
        production.redis.start()
        ours["worker"] = production.workers[0]
        for name in SERVICES.keys() - {"migrate"}:
            eventually(lambda name=name: is_healthy(production, name))
        eventually(lambda: "last_seen_timestamp_seconds 1" in client.get("/metrics").text)
        assert client.get("/readyz").is_success

        production.sql(f"{REFUSE_TICKETS}; {SPOIL_CHECK_INS}")
        assert client.post("/api/v1/tickets/", json={"body": MARK}).status_code == 500
        send_malformed_request(production.address)
        ours["web"].process.says(r"IntegrityError: SQLSTATE 23514")
        ours["web"].process.says(r"Invalid request\.")
        ours["worker"].process.says(r"Task triage\.check_in failed")
        logs = "".join(container.process.log.read_text() for container in ours.values())
        assert MARK not in logs
        assert all(json.loads(line)["level"] for line in logs.splitlines())

        for container in (*ours.values(), production.redis):
            container.kill()
        for sign_of_life in (tmp_path / "data").glob("*.alive"):
            os.utime(sign_of_life, (0, 0))
        assert not any(is_healthy(production, name) for name in (*ours, "redis"))
