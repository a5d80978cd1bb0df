"""Runs the program in docs/webhooks.md against a live server."""

import re
from pathlib import Path
from types import SimpleNamespace

import httpx
from standardwebhooks import Webhook

from tests.support.desk import Api, fresh, work
from tests.support.webhooks import deliver, serving, subscribe
from triage.tickets.models import Ticket
from triage.webhooks.managing import resend
from triage.webhooks.models import Delivery, Topic
from triage.webhooks.signing import new_secret

PAGE = Path(__file__).parents[2] / "docs" / "webhooks.md"


def test_the_round_trip(transactional_db, live_server, judged, settings):
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    program, routes = {}, []
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1], program)
    helpdesk = SimpleNamespace(route=lambda number, **to: routes.append((number, *to.values())))
    key = Api("intake", name="helpdesk").secret
    bridge = program["Bridge"](helpdesk, triage_url=live_server.url, key=key, secret=new_secret())

    with bridge.api, serving(program["receiver"](bridge, 0)) as receiver:
        url = f"http://127.0.0.1:{receiver.server_port}/"
        bridge.webhook = Webhook(subscribe(url, Topic.ROUTED).secret)
        for _ in range(2):
            bridge.ticket_arrived(4711, subject="Quote", body="For 9 seats?", requester="Pat")
        work()
        ticket = Ticket.objects.get()
        judged("From elsewhere.")
        deliver()
        assert routes == [("4711", "billing", "low")]

        bridge.ticket_moved(4711, group="sales")
        deliver()
        resend(deliveries=Delivery.objects.all())
        deliver()
        assert routes[1:] == [("4711", "sales", "low")]
        assert ticket.labels.get().option == "sales"

        bridge.ticket_closed(4711)
        assert fresh(ticket).status == "resolved"
        assert {delivery.state for delivery in Delivery.objects.all()} == {"delivered"}
        assert httpx.post(url, json={"type": "ticket.routed"}, trust_env=False).status_code == 401
