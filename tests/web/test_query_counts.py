import random

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.desk import Api, act, add_user, arrive, post_from, republish, signed_in, work
from tests.support.service import TORN
from triage.criteria.drafts import add_option
from triage.learning import drawing
from triage.learning.examples import add_example
from triage.reports.totalling import count_slice
from triage.similarity.models import Incident
from triage.similarity.sketches import sketch_new_tickets
from triage.tickets.models import SpotCheck

PAGES = """
    / /tickets/ /tickets/?q=invoice /tickets/?assignee=none /tickets/?due=soon
    /tickets/?status=resolved /tickets/?ticket={id} /tickets/menus/ /tickets/{id}/
    /tickets/{id}/similar/ /review/ /spot-checks/ /quality/ /reports/ /reports/agents.csv
    /examples/ /criteria/ /criteria/rules/ /criteria/versions/ /welcome/
    /admin/accounts/user/ /admin/accounts/apikey/ /admin/criteria/department/
    /api/v1/tickets/ /api/v1/tickets/{id}/similar/
"""
MOST = {"dashboard": 15, "queue": 15, "ticket": 25, "pulse": 10, "create": 5}


def test_no_page_makes_more_queries_for_more_rows(admin, api, service):
    def ticket(**answers):
        service.answer(**answers)
        arrived = arrive(requester="pat@example.com")
        work()
        return arrived

    def add_one_of_everything(name):
        republish(lambda draft: add_option(draft.department, name=name))
        colleague, _ = add_user(name, "billing", name), Api("agent", name, name=name)
        claimed, duplicate, moved = ticket(is_urgent=True), ticket(), ticket()
        for action in ("claim", f"tag:{name}"):
            act(colleague, claimed, action=action)
        act(colleague, first, action=f"tag:{name}")
        act(colleague, duplicate, action=f"merge:{first.pk}")
        act(colleague, moved, action=f"department:{name}")
        post_from("/tickets/", colleague, f"/tickets/{first.pk}/note/", {"text": name})
        post_from("/tickets/", admin, f"/tickets/view/?tag={name}", {"text": name})
        add_example(text=name, criterion="department", option="billing")
        SpotCheck.objects.create(ticket=claimed)
        now = timezone.now()
        Incident.objects.create(started_at=now, last_arrival_at=now).members.create(ticket=claimed)
        ticket(department=TORN)
        ticket(department=TORN)
        count_slice()
        sketch_new_tickets()

    def count(path):
        address, key = path.format(id=first.pk), {"Authorization": f"Bearer {api.secret}"}
        client.get(address, headers=key)  # The first visit may take a hold.
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address, headers=key).status_code == 200
        return len(queries)

    first, client = ticket(), signed_in(admin)
    add_one_of_everything("one")
    few = {path: count(path) for path in PAGES.split()}
    add_one_of_everything("two")
    add_one_of_everything("three")
    assert {path: count(path) for path in PAGES.split()} == few


def test_the_busiest_requests_make_few_queries(judged, agent, api, monkeypatch):
    """Django takes longer to build a small query than the database to answer it."""
    ticket, client = judged(), signed_in(agent)
    stamp = client.get(ticket.get_absolute_url()).context["stamp"]
    key = {"Authorization": f"Bearer {api.secret}"}
    # One roll in four could win a spot check, and reads the budget. This seed's first cannot.
    monkeypatch.setattr(drawing, "chance", random.Random(0))

    def count(send, *arguments, **options):
        with CaptureQueriesContext(connection) as queries:
            assert send(*arguments, **options).status_code in (200, 201)
        return sum("SAVEPOINT" not in query["sql"] for query in queries)

    counts = {
        "dashboard": count(client.get, "/"),
        "queue": count(client.get, "/tickets/"),
        "ticket": count(client.get, ticket.get_absolute_url()),
        "pulse": count(client.get, f"/tickets/{ticket.pk}/pulse/?stamp={stamp}"),
        "create": count(
            Client().post, "/api/v1/tickets/", {"body": "Hello"}, "application/json", headers=key
        ),
    }
    assert {name: made for name, made in counts.items() if made > MOST[name]} == {}
