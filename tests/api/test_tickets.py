from base64 import b64encode
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from tests.support.desk import Api, add_user, arrive, fresh, published, whereabouts
from tests.support.service import TORN
from triage.accounts.keys import revoke_keys
from triage.accounts.models import ApiKey
from triage.routing.actions.merging import merge_tickets


def test_a_missing_wrong_or_revoked_key_is_refused(api, client):
    assert client.get("/api/v1/tickets/").status_code == 401
    assert client.get("/api/v1/tickets/", headers={"Authorization": "Bearer é"}).status_code == 401
    revoke_keys(ApiKey.objects.all())
    assert "revoked" in api.get().json()["errors"][0]["message"]


def test_a_key_is_stored_only_as_a_hash(api):
    assert api.secret not in str(list(ApiKey.objects.values()))


def test_each_key_sees_only_its_own_tickets(judged):
    billing, account = judged(), judged(department="account")
    doubtful = judged(department=TORN)
    shop = Api("intake", name="shop")
    own = shop.post({"body": "invoice"}).json()["id"]
    agent, reviewer = Api("agent", "billing"), Api("agent", "billing", can_review=True)
    assert shop.ids() == shop.ids("q=invoice") == [own]
    assert agent.ids() == agent.ids("q=invoice") == [billing.pk]
    assert reviewer.ids() == [own, doubtful.pk, billing.pk]
    for key in (shop, agent, reviewer):
        tries = key.get(f"{account.pk}/"), key.patch(account, status="resolved")
        assert {r.status_code for r in (*tries, key.label(account, is_spam=True))} == {404}


def test_filters(api, judged):
    urgent, spam = judged(department="sales", is_urgent=True), judged(is_spam=True)
    doubtful, waiting = judged(department=TORN), arrive(external_id="a-1")
    assert api.ids("department=sales") == api.ids("priority=urgent") == [urgent.pk]
    assert api.ids("status=spam") == [spam.pk]
    assert api.ids("routing=review") == [doubtful.pk]
    assert api.ids("external_id=a%00-1&sort=nonsense") == [waiting.pk]
    assert api.get("?priority=soon").json()["errors"][0]["field"] == "priority"


@pytest.mark.parametrize("few", [1, 2])
def test_a_filter_gives_the_same_whether_few_or_many_pass(judged, monkeypatch, few):
    monkeypatch.setattr("triage.api.filtering.FEW", few)
    ours, _, _ = judged(is_urgent=True), judged(department="sales", is_urgent=True), judged()
    assert Api("agent", "billing").ids("priority=urgent") == [ours.pk]
    assert Api("agent", "billing", name="other").ids("due=soon") == [ours.pk]


def test_only_a_key_that_sees_review_finds_tickets_there(judged):
    doubtful = judged(department=TORN)
    assert Api("agent", "billing").ids("routing=review") == []
    assert Api("agent", "billing", can_review=True).ids("routing=review") == [doubtful.pk]


def test_the_cursor_walks_every_ticket_once_while_more_arrive(api):
    api.post({"tickets": [{"body": "x"}] * 120}, "bulk/")
    seen, address = [], "/api/v1/tickets/"
    while address:
        page = api.get(address).json()
        seen += [ticket["id"] for ticket in page["results"]]
        address = page["next"]
        arrive()
    assert len(seen) == len(set(seen)) == 120


@pytest.mark.parametrize(
    "path",
    [
        "9" * 30 + "/",
        "9" * 5000 + "/",
        "abc/",
        "?cursor=stale",
        "?cursor=" + b64encode(b"p=x").decode(),
    ],
    ids=lambda path: path[:20],
)
def test_a_senseless_address_is_never_a_crash(api, path):
    assert api.get(path).status_code in (200, 404)


def test_labels_move_the_ticket_even_out_of_the_callers_sight(judged):
    ticket, agent = judged(), Api("agent", "billing")
    moved = agent.label(ticket, department="sales", is_urgent=True).json()
    assert (moved["routing"], moved["department"], moved["priority"]) == (
        "confirmed",
        "sales",
        "urgent",
    )
    assert agent.get(f"{ticket.pk}/").status_code == 404
    assert {(x.origin, x.version_id, x.event.actor) for x in ticket.labels.all()} == {
        ("correction", 1, "agent (API key)")
    }


def test_a_ticket_that_is_handed_on_keeps_only_an_assignee_who_works_there(api, judged):
    ticket = judged()
    api.patch(ticket, assignee=add_user("pat", "billing", "sales").username)
    assert api.label(ticket, department="sales").json()["assignee"] == "pat"
    assert api.label(ticket, department="account").json()["assignee"] is None


def test_a_level_is_stored_by_its_stable_id(api, judged):
    ticket = judged()
    assert api.label(ticket, frustration=2).json()["priority"] == "high"
    assert ticket.labels.get().option == published()["frustration"].options[2].id


@pytest.mark.parametrize("typed", ["Sales ", "SALES"])
def test_a_department_is_read_as_people_type_it(api, judged, typed):
    assert api.label(judged(), department=typed).json()["department"] == "sales"


def test_no_department_is_an_answer(api, judged):
    ticket = judged()
    assert api.label(ticket, department="none").json()["routing"] == "review"
    assert ticket.labels.get().criterion == "department_applies"


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"is_urgent": True, "department": "legal"},
        {"department": None},
        {"frustration": 3},
        {"frustration": True},
        {"is_urgent": 0.7},
        {"colour\ud83d": "red"},
        {"department": "sales", "department_applies": False},
    ],
)
def test_bad_labels_change_nothing(api, judged, answers):
    ticket = judged()
    assert api.label(ticket, **answers).status_code == 400
    assert (ticket.labels.count(), fresh(ticket).revision) == (0, 0)


def test_spam_can_be_undone_and_both_ways_teach(api, judged):
    ticket = judged(is_spam=True)
    assert api.patch(ticket, status="open").json()["department"] == "billing"
    assert api.patch(ticket, status="spam").json()["department"] is None
    assert list(ticket.labels.order_by("id").values_list("option", flat=True)) == ["false", "true"]


def test_a_priority_that_a_person_set_outlasts_other_answers(api, judged):
    ticket = judged()
    api.patch(ticket, priority="high")
    api.label(ticket, department="sales", frustration=1)
    assert whereabouts(ticket) == ("confirmed", "sales", "high")


def test_changes_are_on_record_and_write_no_label(api, judged, agent):
    ticket = judged()
    changed = api.patch(ticket, status="resolved", priority="high", assignee="agent").json()
    assert (changed["status"], changed["assignee"]) == ("resolved", "agent")
    fields = [event.data["field"] for event in ticket.events.filter(kind="changed")]
    assert (fields, ticket.labels.count()) == (["status", "priority", "assignee"], 0)
    assert api.patch(ticket, assignee=None).json()["assignee"] is None


@pytest.mark.parametrize(
    "change",
    [
        {"status": "done"},
        {"assignee": "nobody"},
        {"subject": "Other"},
        {"department": "legal"},
        {"department": None},
        {"tags": "vip"},
        {"tags": ["vip", None]},
        {"tags": ["vip", " "]},
        {"tags": [str(number) for number in range(21)]},
        {"snoozed_until": "soon"},
        {"snoozed_until": "0001-01-01T00:00:00+14:00"},
        {"snoozed_until": "9999-12-31T23:59:59Z"},
    ],
)
def test_a_bad_change_names_its_field(api, judged, change):
    assert [error["field"] for error in api.patch(judged(), **change).json()["errors"]] == [*change]


def test_one_request_hands_over_snoozes_and_tags(judged, later):
    ticket, key = judged(), Api("agent", "billing")
    key.patch(ticket, tags=["old", "vip"])
    until = (timezone.now() + timedelta(hours=1)).strftime("%Y-%m-%dT%H:%M:%SZ")
    got = key.patch(ticket, department="sales", snoozed_until=until, tags=["VIP\0", "a"]).json()
    assert (got["department"], got["snoozed_until"], got["tags"]) == ("sales", until, ["a", "vip"])
    assert not ticket.labels.exists()
    later(3601)
    assert Api().get(f"{ticket.pk}/").json()["snoozed_until"] is None


def test_a_duplicate_names_its_survivor_until_it_is_reopened(api, judged, agent):
    duplicate, survivor = judged(), judged()
    merge_tickets(duplicate=duplicate, into=survivor, by=agent)
    assert api.get(f"{duplicate.pk}/").json()["merged_into"] == survivor.pk
    assert api.patch(duplicate, status="open").json()["merged_into"] is None


def test_an_intake_key_neither_sees_tags_nor_handles_a_ticket(api):
    shop = Api("intake")
    path = f"{shop.post({'body': 'x'}).json()['id']}/"
    api.send("PATCH", path, {"tags": ["rude"]})
    assert shop.get(path).json()["tags"] is None
    assert shop.get("?tag=rude").status_code == 403
    for change in ({"tags": []}, {"department": "sales"}, {"snoozed_until": None}):
        assert shop.send("PATCH", path, change).status_code == 403


def test_an_intake_key_resolves_but_does_not_prioritise(db):
    shop = Api("intake")
    path = f"{shop.post({'body': 'x'}).json()['id']}/"
    assert shop.send("PATCH", path, {"status": "resolved", "priority": "urgent"}).status_code == 403
    assert shop.get(path).json()["status"] == "open"
    assert shop.send("PATCH", path, {"status": "resolved"}).json()["status"] == "resolved"


def test_a_crash_has_the_shape_of_every_other_error(api, client, monkeypatch):
    monkeypatch.setattr("triage.api.tickets.TicketViewSet.get_queryset", lambda _: 1 / 0)
    client.raise_request_exception = False
    response = client.get("/api/v1/tickets/", headers={"Authorization": f"Bearer {api.secret}"})
    assert (response.status_code, response.json()["errors"][0]["field"]) == (500, None)


def test_a_list_takes_the_same_few_queries_however_long(api, judged, django_assert_max_num_queries):
    for _ in range(10):
        judged()
    with django_assert_max_num_queries(4):  # The key, overdue jobs, the tickets and their tags.
        assert len(api.ids()) == 10


def test_a_batch_sent_again_has_its_tags_without_a_query_each(api, django_assert_max_num_queries):
    batch = {"tickets": [{"body": "x", "external_id": number} for number in range(30)]}
    first = api.post(batch, "bulk/").json()["results"][0]["ticket"]
    api.send("PATCH", f"{first['id']}/", {"tags": ["vip"]})
    with django_assert_max_num_queries(10):
        results = api.post(batch, "bulk/").json()["results"]
    assert [first["tags"], *(r["ticket"]["tags"] for r in results[:2])] == [[], ["vip"], []]


def test_the_schema_is_valid_and_public(db, client, tmp_path):
    options = {"generator_class": "triage.api.document.Document", "file": tmp_path / "schema"}
    call_command("spectacular", validate=True, fail_on_warn=True, **options)
    assert "/api/v1/tickets/{id}/labels/" in client.get("/api/v1/schema/").json()["paths"]


def test_the_schema_has_every_field_of_a_ticket(api, judged):
    shapes = api.get("/api/v1/schema/").json()["components"]["schemas"]
    assert list(api.get(f"{judged().pk}/").json()) == list(shapes["Ticket"]["properties"])
