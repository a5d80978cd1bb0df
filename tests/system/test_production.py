"""The processes of docker-compose.yml: gunicorn, a prefork worker and beat."""

import time

import pytest

from benchmarks.faults.run import FEWEST_TICKETS, FaultRun
from tests.support.installation import STOP_SPOT_CHECKS, eventually
from tests.support.mail_to_webhook import check_a_mail_is_routed_and_told
from tests.support.production import Production

# Embedding them is slow, and the embedded server's test already does it.
REMOVE_STARTER_EXAMPLES = "from triage.learning import examples; examples.remove_starter_examples()"


@pytest.fixture
def production(tmp_path):
    with Production(tmp_path) as production:
        production.prepare()
        yield production


def test_every_fault_strikes_and_nothing_is_lost_and_mail_is_still_routed(production):
    production.environment["TRIAGE_JUDGMENT_DEADLINE"] = "30"
    run = FaultRun(production, tickets=FEWEST_TICKETS, seed=0)
    run.post_through_faults()
    assert run.audit().broken_promises() == []
    check_a_mail_is_routed_and_told(production, run.client)


@pytest.mark.models
def test_the_local_models_run_and_learn_in_a_prefork_worker(prepared_models, production):
    production.shell(f"{REMOVE_STARTER_EXAMPLES}; {STOP_SPOT_CHECKS}")
    client = production.serve()
    ticket = client.once_judged(client.send_ticket("I was charged twice. Please refund me."))
    assert ticket["judgment"]["answers"]["department"]["choice"] == "billing"

    def model():
        return client.once_judged(client.send_ticket())["judgment"]["model"]

    before = model()
    path = f"/api/v1/tickets/{ticket['id']}/labels/"
    client.post(path, json={"department": "sales"}).raise_for_status()
    eventually(lambda: time.sleep(1) or model() != before)
