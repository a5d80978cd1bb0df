"""/readyz, /metrics and the status page, which read the same figures."""

import math
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.support.desk import Api, arrive, signed_in, work
from tests.support.service import TORN
from triage.mail.models import Mailbox
from triage.operations.tasks import check_in
from triage.replies.models import Delivery
from triage.reports.tasks import total_days
from triage.routing.models import Job
from triage.tickets.models import Judgment, Message
from triage.webhooks.models import Webhook

pytestmark = pytest.mark.usefixtures("db", "service")


def scrape(api):
    response = api.send("GET", "/metrics", Accept="text/plain;version=0.0.4")
    assert response["Content-Type"].startswith("text/plain; version=0.0.4")
    return {
        " ".join([sample.name.removeprefix("triage_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def readiness():
    response = Client().get("/readyz")
    return response.status_code, response.json()["status"]


def status_page(admin):
    return signed_in(admin).get("/status/").text


def test_only_a_metrics_key_or_an_admin_key_reads_the_metrics(client):
    assert client.get("/metrics").status_code == 401
    assert [Api(role).get("/metrics").status_code for role in ("intake", "agent")] == [403, 403]
    assert scrape(Api("metrics"))["ready"] == 1


def test_a_new_installation_has_no_figures_to_mislead_with(api, admin):
    metrics = scrape(api)
    assert math.isnan(metrics["review_ratio"])
    assert math.isnan(metrics["judgment_seconds 50"])
    assert (metrics["ready"], metrics["worker_last_seen_timestamp_seconds"]) == (1, 0)
    assert "No worker has been seen" in status_page(admin)
    check_in()
    assert "All is well." in status_page(admin)


def test_the_backlog_tells_live_tickets_from_imported_and_parked_ones(api, judged, later):
    followed_up, imported, parked = judged(), arrive(), arrive()
    Job.objects.create(ticket=followed_up, ready_at=timezone.now())
    Job.objects.filter(pk=imported.pk).update(is_live=False)
    Job.objects.filter(pk=parked.pk).update(ready_at=None, last_error="It was rejected.")
    later(1000)
    arrive()
    later(30)
    metrics = scrape(api)
    assert (metrics["backlog_tickets live"], metrics["backlog_tickets background"]) == (2, 1)
    assert (metrics["failed_tickets parked"], metrics["failed_tickets retrying"]) == (1, 0)
    assert 30 <= metrics["oldest_wait_seconds"] < 1000
    api.patch(parked, status="spam")
    assert scrape(api)["failed_tickets parked"] == 0


def test_judgment_time_and_review_share(api, judged, admin):
    tickets = [judged(), judged(), judged(), judged(department=TORN)]
    for ticket, milliseconds in zip(tickets, (40, 10, 20, 900), strict=True):
        Judgment.objects.filter(ticket=ticket).update(milliseconds=milliseconds)
    total_days()
    metrics = scrape(api)
    assert (metrics["judgment_seconds 50"], metrics["judgment_seconds 95"]) == (0.02, 0.9)
    assert (metrics["review_tickets"], metrics["review_ratio"]) == (1, 0.25)
    assert all(words in status_page(admin) for words in ("<b>20 ms", "900 ms", "25%"))


def test_a_worker_that_falls_silent_is_missed_until_it_returns(api, admin, later):
    check_in()
    later(61)
    assert readiness() == (503, "no worker has been seen for a minute")
    assert (scrape(api)["ready"], "Restart Triage" in status_page(admin)) == (0, True)
    check_in()
    assert readiness() == (200, "ready")


def test_a_worker_that_never_came_is_missed_once_a_ticket_has_waited(later):
    arrive()
    assert readiness() == (200, "ready")
    later(61)
    assert readiness() == (503, "no worker has been seen for a minute")


def test_a_backend_that_judges_nothing_makes_it_unready(admin, later):
    arrive()
    Job.objects.update(last_error="The backend refused the key.")
    later(121)
    check_in()
    assert readiness() == (503, "tickets are waiting and none is being judged")
    assert "1 ticket could not be judged. The backend refused the key." in status_page(admin)
    work()
    assert (readiness(), "All is well." in status_page(admin)) == ((200, "ready"), True)


def test_a_long_queue_that_moves_is_ready_but_wants_a_worker(admin, judged, later):
    Job.objects.filter(pk=arrive().pk).update(ready_at=timezone.now() + timedelta(hours=1))
    later(121)
    judged()
    check_in()
    assert (readiness(), "add a worker" in status_page(admin)) == ((200, "ready"), True)


def test_a_missing_migration_makes_it_unready():
    MigrationRecorder.Migration.objects.filter(app="operations").delete()
    assert readiness() == (503, "the database is not migrated")


def test_failing_mailboxes_webhooks_and_replies_are_named(api, admin, judged, later):
    check_in()
    Mailbox.objects.create(address="help@example.com", imap_host="localhost", last_error="No.")
    Webhook.objects.create(name="Failing", topics=[], failed_at=timezone.now())
    Webhook.objects.create(name="Off", topics=[], failed_at=timezone.now(), is_on=False)
    reply = Message.objects.create(ticket=judged(), body="Hello")
    Delivery.objects.create(reply=reply, ready_at=None, last_error="pat@example.com is unknown.")
    metrics, page = scrape(api), status_page(admin)
    assert [metrics[f"failing_{kind}"] for kind in ("mailboxes", "webhooks", "replies")] == [1] * 3
    assert "Three things need attention." in page
    later(25 * 3600)
    assert scrape(api)["failing_replies"] == 0


def test_no_figure_walks_a_table_that_grows(api, judged):
    if connection.vendor != "sqlite":
        return  # On tables this small, PostgreSQL rightly ignores its indexes.
    judged(), arrive()
    with CaptureQueriesContext(connection) as queries:
        scrape(api)
    reads = [query["sql"] for query in queries if query["sql"].startswith("SELECT")]
    steps = [
        row[-1] for sql in reads for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}")
    ]
    growing = ("tickets_ticket", "routing_job", "_delivery", "daytotal")
    scans = {step for step in steps if "SCAN" in step and any(name in step for name in growing)}
    partial = ("job_failed", "delivery_due")
    assert [step for step in scans if not step.endswith(partial)] == []
