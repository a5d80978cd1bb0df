"""The processes of docker-compose.yml: gunicorn, a prefork worker and beat."""

import time

import pytest

from tests.support.installation import STOP_SPOT_CHECKS, eventually
from tests.support.mail_to_webhook import check_a_mail_is_routed_and_told
from tests.support.production import Production

# Embedding them is slow, and the embedded server's test already does it.
REMOVE_STARTER_EXAMPLES = "from triage.learning import examples; examples.remove_starter_examples()"


@pytest.fixture
def production(tmp_path):
    with Production(tmp_path) as production:
        production.environment["TRIAGE_WEBHOOK_ALLOW"] = "127.0.0.1"
        production.prepare()
        production.shell(f"{REMOVE_STARTER_EXAMPLES}; {STOP_SPOT_CHECKS}")
        yield production


def test_mail_is_routed_and_so_is_a_ticket_sent_while_redis_is_down(production, service):
    production.judge_with(service)
    client = production.serve()
    check_a_mail_is_routed_and_told(production, client)
    production.redis.kill()
    ticket = client.send_ticket()
    assert ticket["id"] in [waiting["id"] for waiting in client.tickets(routing="waiting")]
    production.redis.start()
    assert client.once_judged(ticket)["department"] == "billing"


@pytest.mark.models
def test_the_local_models_run_and_learn_in_a_prefork_worker(prepared_models, production):
    client = production.serve()
    ticket = client.once_judged(client.send_ticket("I was charged twice. Please refund me."))
    assert ticket["judgment"]["answers"]["department"]["choice"] == "billing"

    def model():
        return client.once_judged(client.send_ticket())["judgment"]["model"]

    before = model()
    path = f"/api/v1/tickets/{ticket['id']}/labels/"
    client.post(path, json={"department": "sales"}).raise_for_status()
    eventually(lambda: time.sleep(1) or model() != before)
