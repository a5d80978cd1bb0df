import gzip
import json
from functools import partial

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from tests.support.desk import Api, at_once, work
from triage.text import storable
from triage.tickets.models import Ticket

MEGABYTE = 1024 * 1024


def nested(levels):
    return json.loads('{"a":' * levels + "1" + "}" * levels)


def test_a_new_ticket_is_waiting_and_has_the_published_shape(api):
    response = api.post({"body": "Help", "requester": "pat@example.com", "metadata": {"plan": 2}})
    ticket = response.json()
    assert response.status_code == 201
    assert ticket.pop("url") == f"http://testserver/tickets/{ticket.pop('id')}/"
    assert ticket.pop("created_at") < ticket.pop("due_at")
    assert ticket == {
        "external_id": None,
        "subject": "",
        "body": "Help",
        "requester": "pat@example.com",
        "metadata": {"plan": 2},
        "status": "open",
        "routing": "waiting",
        "review_reasons": [],
        "department": None,
        "priority": "normal",
        "assignee": None,
        "resolved_at": None,
        "snoozed_until": None,
        "merged_into": None,
        "tags": [],
        "judgment": None,
    }


def test_a_judged_ticket_has_every_answer_in_the_wire_shape(api, judged):
    judgment = api.get(f"{judged(is_urgent=0.95).pk}/").json()["judgment"]
    assert (judgment["model"], judgment["criteria_version"]) == ("jev-1.13.0", 1)
    assert judgment["answers"]["is_urgent"] == {"type": "noul", "noul": 0.95}
    assert len(judgment["answers"]) == 5


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        (
            {
                "subject": "a\0b",
                "body": "c\0d",
                "external_id": "e\0f",
                "metadata": {"g\0": ["\0h"]},
            },
            {"subject": "ab", "body": "cd", "external_id": "ef", "metadata": {"g": ["h"]}},
        ),
        (
            {"body": "Hi \ud83d there 😀", "metadata": {"\ud83d": "\ude00"}},
            {"body": "Hi \ufffd there 😀", "metadata": {"\ufffd": "\ufffd"}},
        ),
        ({"subject": "s" * 1200}, {"subject": "s" * 1200}),
        (
            {"body": "x", "external_id": 4711, "subject": None},
            {"external_id": "4711", "subject": ""},
        ),
        (
            {"body": "x", "requester": "Pat Doe <pat@example.com>"},
            {"requester": "Pat Doe <pat@example.com>"},
        ),
        ({"body": "x", "metadata": None, "external_id": ""}, {"metadata": {}, "external_id": None}),
        ({"body": "x", "metadata": nested(20)}, {"metadata": nested(20)}),
        ({"body": " x" * (MEGABYTE // 2)}, {"body": " x" * (MEGABYTE // 2)}),
    ],
)
def test_awkward_tickets_are_stored_and_judged(api, service, sent, stored):
    ticket_id = api.post(sent).json()["id"]
    work()
    ticket = api.get(f"{ticket_id}/").json()
    assert {field: ticket[field] for field in stored} == stored
    assert ticket["routing"] == "auto"
    assert len(service.requests[0].json["state"]) < 20_000


@pytest.mark.parametrize(
    ("sent", "field", "cause"),
    [
        ({"subject": " \n", "body": "\t\0"}, None, "needs some text"),
        ({"body": "é" * (MEGABYTE // 2 + 1)}, "body", "1 MB"),
        ({"body": "x", "metadata": {"a": "x" * 65536}}, "metadata", "64 KB"),
        ({"body": "x", "metadata": nested(21)}, "metadata", "20 levels"),
        ({"body": "x", "metadata": [1]}, "metadata", "an object"),
        ({"body": "x", "external_id": "x" * 256}, "external_id", "255 characters"),
        ({"body": ["x"]}, "body", "must be text"),
        ({"subject": "x", "description": "Lost?"}, "description", "no such field"),
        ([], None, "JSON object"),
        (b"", None, "not JSON"),
        (b'{"body": "caf\xe9"}', None, "UTF-8"),
        (b'{"body": "x", "metadata": {"a": NaN}}', None, "NaN"),
        (b'{"body": "x", "metadata": {"a": 1e999}}', "metadata", "too large"),
        (b"[" * 100_000, None, "20 levels"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_ticket_is_refused_with_its_field_and_cause(api, sent, field, cause):
    response = api.post(sent)
    (error,) = response.json()["errors"]
    assert (response.status_code, error["field"], Ticket.objects.count()) == (400, field, 0)
    assert cause in error["message"]


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_request_over_20_mb_is_refused(api, encoding):
    body = b" " * (20 * MEGABYTE + 1)
    packed = gzip.compress(body, 1) if encoding == "gzip" else body
    response = api.post(packed, **{"Content-Encoding": encoding})
    assert response.status_code == 413
    assert "20 MB" in response.json()["errors"][0]["message"]


def test_a_missing_slash_is_an_error_and_not_a_redirect_that_drops_the_ticket(api):
    assert api.post({"body": "x"}, "/api/v1/tickets").status_code == 404


@pytest.mark.parametrize("wait", ["soon", "-1", "nan"])
def test_a_senseless_wait_is_refused_before_anything_is_stored(api, wait):
    assert api.post({"body": "x"}, f"?wait={wait}").json()["errors"][0]["field"] == "wait"
    assert Ticket.objects.count() == 0


def test_an_external_id_is_unique_for_a_keys_name(db):
    shop, replacement, other = (Api("intake", name=name) for name in ("shop", "shop", "crm"))
    sent = {"body": "x", "external_id": "7", "metadata": {"a": 1, "b": 1e23}}
    first = shop.post(sent).json()
    again = replacement.post(sent | {"external_id": 7, "metadata": {"b": 1e23, "a": 1}})
    assert (again.status_code, again.json()["id"]) == (200, first["id"])
    assert shop.post(sent | {"body": "y"}).status_code == 409
    assert other.post(sent).status_code == 201


@pytest.fixture
def slow_inserts(transactional_db):
    """Makes inserts overlap on PostgreSQL. On SQLite they never do."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("""
            CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN PERFORM pg_sleep(0.02); RETURN NEW; END';
            CREATE TRIGGER dawdle BEFORE INSERT ON tickets_ticket
                FOR EACH ROW EXECUTE FUNCTION dawdle();
        """)
        yield
        cursor.execute("DROP FUNCTION dawdle CASCADE")


def test_one_external_id_at_the_same_moment_makes_one_ticket(slow_inserts, api):
    responses = at_once(*[partial(api.post, {"body": "x", "external_id": "7"})] * 6)
    assert sorted(response.status_code for response in responses) == [200] * 5 + [201]
    assert {response.json()["id"] for response in responses} == {Ticket.objects.get().pk}


def test_a_body_is_read_before_the_database_is_locked(transactional_db, api, monkeypatch):
    def note(subject, body):
        in_transaction.append(connection.in_atomic_block)
        return body

    in_transaction = []
    monkeypatch.setattr("triage.intake.submission.ticket_state", note)
    api.post({"body": "x"})
    assert in_transaction == [False]


def test_overlapping_bulk_requests_store_each_ticket_once(slow_inserts, api):
    tickets = [{"body": "x", "external_id": number} for number in range(20)]
    orders = [tickets, tickets[::-1]]
    responses = at_once(*[partial(api.post, {"tickets": order}, "bulk/") for order in orders])
    assert [response.status_code for response in responses] == [200, 200]
    assert Ticket.objects.count() == 20


def test_bulk_answers_each_ticket_in_order(api):
    one = {"body": "one", "external_id": "1"}
    response = api.post(
        {"tickets": [one, {}, one, one | {"body": "other"}, 5, {"body": "two"}]}, "bulk/"
    )
    results = response.json()["results"]
    assert [result["status"] for result in results] == [201, 400, 200, 409, 400, 201]
    assert results[0]["ticket"] == results[2]["ticket"]
    assert results[3]["errors"][0]["field"] == "external_id"
    assert results[5]["ticket"]["body"] == "two"


def test_bulk_takes_a_thousand_in_few_queries_and_no_more(api, django_assert_max_num_queries):
    tickets = [{"body": "x", "external_id": number} for number in range(1001)]
    assert "1,000" in api.post({"tickets": tickets}, "bulk/").json()["errors"][0]["message"]
    # SQLite takes 999 values a statement, so its inserts grow with the ticket's columns.
    with django_assert_max_num_queries(100) as queries:
        api.post({"tickets": tickets[:1000]}, "bulk/")
    assert sum(not query["sql"].startswith(("INSERT", "COPY")) for query in queries) <= 10
    assert Ticket.objects.count() == 1000


@given(st.text(st.characters() | st.sampled_from("\0\ud83d\ude00\ufeff")))
def test_any_text_becomes_storable_and_clean_text_is_unchanged(text):
    clean = storable(text)
    assert b"\0" not in clean.encode()
    assert storable(clean) == clean
    assert clean == text or any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text)
