"""The processes of docker-compose.yml: gunicorn, a prefork worker and beat."""

import tempfile
import time
from pathlib import Path

import pytest

from tests.support.installation import eventually, free_port
from tests.support.mail_to_webhook import check_a_mail_is_routed_and_told
from tests.support.postgres import running_postgres

# Embedding them is slow, and the embedded server's test already does it.
REMOVE_STARTER_EXAMPLES = "from triage.learning import examples; examples.remove_starter_examples()"
# The tests share a database, and the servers of an earlier one are gone.
FORGET_SERVERS = "Mailbox.objects.update(is_active=False); Webhook.objects.update(is_on=False)"


@pytest.fixture(scope="module")
def database_url():
    # Outside pytest's folders, which the postgres user may not enter.
    with running_postgres(Path(tempfile.gettempdir()) / f"triage-postgres-{free_port()}") as url:
        yield url


class Production:
    def __init__(self, installation):
        self.redis_port, port = free_port(), free_port()
        self.redis = installation.start_redis(self.redis_port)
        installation.run("migrate").check_returncode()
        installation.run(
            "shell", "-c", f"{REMOVE_STARTER_EXAMPLES}; {FORGET_SERVERS}"
        ).check_returncode()
        installation.stop_spot_checks()
        bind = f"127.0.0.1:{port}"
        installation.start_module("gunicorn", "-c", "python:triage.gunicorn", "--bind", bind)
        installation.start_module("celery", "-A", "triage.celery", "worker", "--concurrency=2")
        self.client = installation.client(f"http://{bind}")
        eventually(lambda: self.client.get("/readyz").is_success)


@pytest.fixture
def production(database_url, installation):
    installation.environment["DATABASE_URL"] = database_url
    return Production(installation)


def test_prefork_workers_share_a_backlog_and_judge_each_ticket_once(production, service):
    client, bodies = production.client, [f"Ticket {number}" for number in range(30)]
    tickets = [client.send_ticket(body) for body in bodies]
    assert {client.once_judged(ticket)["department"] for ticket in tickets} == {"billing"}
    assert sorted(request.json["state"] for request in service.requests) == sorted(bodies)


def test_mail_is_routed_and_so_is_a_ticket_sent_while_redis_is_down(production, installation):
    client = production.client
    installation.start_module("celery", "-A", "triage.celery", "beat")
    check_a_mail_is_routed_and_told(installation, client)
    production.redis.stop()
    ticket = client.send_ticket()
    assert ticket["id"] in [waiting["id"] for waiting in client.tickets(routing="waiting")]
    installation.start_redis(production.redis_port)
    assert client.once_judged(ticket)["department"] == "billing"


@pytest.mark.models
def test_the_local_models_run_and_learn_in_a_prefork_worker(
    prepared_models, database_url, installation
):
    installation.environment |= {"DATABASE_URL": database_url, "TRIAGE_BACKEND": "local"}
    client = Production(installation).client
    ticket = client.once_judged(client.send_ticket("I was charged twice. Please refund me."))
    assert ticket["judgment"]["answers"]["department"]["choice"] == "billing"

    def model():
        return client.once_judged(client.send_ticket())["judgment"]["model"]

    before = model()
    path = f"/api/v1/tickets/{ticket['id']}/labels/"
    client.post(path, json={"department": "sales"}).raise_for_status()
    installation.start_module("celery", "-A", "triage.celery", "beat")
    eventually(lambda: time.sleep(1) or model() != before)
