import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.desk import published, republish, retire, signed_in
from tests.support.replays import add_returns, be_strict, edited, replayed, reword_urgency
from tests.support.service import Reply
from triage.criteria.drafts import add_option, load_draft
from triage.criteria.models import Department
from triage.learning.lessons import gather_lessons
from triage.replay.models import Rejudge, Replay
from triage.replay.running import run_next_replay

PUBLISH, VERSIONS = "/criteria/publish/", "/criteria/versions/"
MOVED = "/criteria/replay/tickets/?from=department:billing&to=department:returns"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(admin):
    return signed_in(admin)


def test_the_page_follows_a_replay_from_its_price_to_its_result(judged, service, admin, client):
    judged(subject="<b>Shoes</b>")
    edited(admin, add_returns)
    assert "The last 1 ticket: 1 paid call" in client.get(PUBLISH).text
    page = client.post("/criteria/replay/start/", {"size": 200}, follow=True)
    assert "0 of 1 ticket done" in page.text
    service.answer(department="returns")
    run_next_replay()
    polled = client.get("/criteria/replay/progress/", headers=HTMX)
    assert "1 of the last 1 ticket would go somewhere else." in polled.text
    assert ("Out of date" in polled.text, polled["HX-Retarget"]) == (False, "#replay")
    assert "&lt;b&gt;Shoes" in client.get(MOVED).text


@pytest.mark.parametrize("is_published", [False, True])
def test_a_result_says_when_it_is_out_of_date(judged, admin, client, is_published):
    judged()
    replayed(admin, add_returns)
    republish(be_strict) if is_published else edited(admin, be_strict)
    assert "Out of date" in client.get(PUBLISH).text


def test_a_failure_is_shown_and_does_not_stop_publishing(judged, service, admin, client):
    judged()
    service.replies = [Reply(401)]
    replayed(admin, add_returns)
    assert "The replay failed." in client.get(PUBLISH).text
    client.post(PUBLISH, {"after": 1})
    assert published().department.option("returns")
    assert (Replay.objects.count(), Rejudge.objects.count()) == (0, 0)


def test_with_no_tickets_the_page_says_so(admin, client):
    edited(admin, add_returns)
    assert "no tickets to replay yet" in client.get(PUBLISH).text


def test_weak_wording_is_pointed_out(admin, client):
    edited(admin, lambda draft: add_option(draft.department, name="Legal"))
    assert "1 tip on the wording" in client.get(PUBLISH).text


def test_publishing_can_order_a_rejudge(judged, api, admin, client):
    judged(), judged(), api.patch(judged(), priority="high")
    edited(admin, add_returns)
    assert "Rejudge the 2 open tickets" in client.get(PUBLISH).text
    page = client.post(PUBLISH, {"after": 1, "rejudge": "on"}, follow=True)
    assert "once the model has learned the new criteria" in page.text


def test_a_large_desk_is_told_how_many_a_rejudge_may_take(judged, api, admin, client, monkeypatch):
    monkeypatch.setattr("triage.replay.rejudging.MOST_LOOKED_AT", 1)
    judged(), api.patch(judged(), priority="high")
    edited(admin, add_returns)
    assert "Rejudge those of the 2 open tickets that nobody" in client.get(PUBLISH).text


def test_no_page_asks_more_of_the_database_for_more_rows(judged, service, api, admin, client):
    def count_queries():
        api.label(judged(), department="billing")
        service.answer(department="returns")
        replayed(admin)
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(url).status_code for url in (PUBLISH, MOVED, VERSIONS)} == {200}
        return len(queries)

    republish(reword_urgency)
    edited(admin, add_returns)
    count_queries()
    few = count_queries()
    republish(be_strict)
    count_queries()
    assert count_queries() == few


@pytest.mark.parametrize(
    "url",
    [
        "/criteria/replay/tickets/?from=nowhere&to=review",
        "/criteria/replay/tickets/?rule=%00",
        f"{VERSIONS}compare/?old=7",
        f"{VERSIONS}compare/?new={'9' * 30}",
    ],
)
def test_what_does_not_exist_is_not_found(judged, admin, client, url):
    judged()
    replayed(admin, be_strict)
    assert client.get(url).status_code == 404


def test_agents_are_kept_out(agent):
    client = signed_in(agent)
    gets = ["replay/progress", "replay/tickets", "versions", "versions/compare"]
    posts = ["replay/start", "replay/cancel", "versions/roll-back"]
    assert {client.get(f"/criteria/{path}/").status_code for path in gets} == {403}
    assert {client.post(f"/criteria/{path}/").status_code for path in posts} == {403}


def test_versions_are_listed_and_any_two_compared(admin, client):
    edited(admin, reword_urgency)
    client.post(PUBLISH, {"after": 1})
    republish(add_returns)
    listed = client.get(VERSIONS).text
    assert ("by <bdi>admin" in listed, "Adds “Returns” to Department." in listed) == (True, True)
    compared = client.get(f"{VERSIONS}compare/?old=3&new=1").text
    assert "Retires “Returns” from Department." in compared
    assert ("<del>Returns and exchanges</del>" in compared, "Is <ins>this" in compared) == (1, 1)


def test_a_level_has_the_number_that_the_editor_gives_it(client):
    republish(lambda draft: setattr(draft["frustration"].options[0], "description", "Serene"))
    assert "<bdi>Level 0</bdi>" in client.get(f"{VERSIONS}compare/").text


def test_rolling_back_brings_a_department_back_with_members_and_labels(judged, api, agent, client):
    api.label(judged(), department="billing")
    retire("billing")
    assert client.post(f"{VERSIONS}roll-back/", {"version": 1}).url == PUBLISH
    assert not published().department.option("billing")
    client.post(PUBLISH, {"after": 2})
    assert list(Department.objects.open().get(key="billing").members.all()) == [agent]
    assert gather_lessons(published())[0].outcomes["department"] == "billing"


def test_rolling_back_asks_before_it_replaces_changes(admin, client):
    republish(add_returns)
    draft = edited(admin, reword_urgency)
    assert "1 unpublished change" in client.post(f"{VERSIONS}roll-back/", {"version": 1}).text
    page = client.post(f"{VERSIONS}roll-back/", {"version": 2, "replace": ""}, follow=True)
    assert ("same as the criteria in use" in page.text, load_draft(admin)) == (True, draft)
    client.post(f"{VERSIONS}roll-back/", {"version": 1, "replace": ""})
    assert not load_draft(admin).department.option("returns")
