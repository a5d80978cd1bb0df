import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from tests.support.desk import arrive, signed_in, work
from tests.support.files import exported, on_wire, run_import, saved
from triage.intake.accepting import accept_ticket
from triage.intake.submission import FlawedSubmission, Submission
from triage.tables import inert, revived
from triage.tickets.models import Label, Ticket

KEPT = ("external_id", "subject", "body", "requester", "metadata", "created_at", "status")
KEPT += ("routing", "department", "priority", "assignee", "snoozed_until", "tags", "resolved_at")
THE_DESKS_OWN = ("id", "url", "review_reasons", "due_at", "merged_into", "judgment")


@pytest.fixture
def desk(service, api, agent):
    body = '\'=1\r\n"Größe",\u2028 退款\r \n'
    first = arrive(
        body, subject="=1+1", requester="@pat", external_id="007", metadata={"a": [1.5, None]}
    )
    corrected, snoozed, solved, spam = (arrive(f"- Ticket {n}") for n in range(4))
    work()
    api.patch(first, tags=["a, b", "vip"], assignee="agent", priority="high")
    api.label(corrected, department="sales")
    api.patch(corrected, status="pending")
    api.patch(snoozed, snoozed_until=(timezone.now() + timedelta(days=1)).isoformat())
    api.patch(solved, status="resolved")
    api.patch(spam, status="spam")
    textless = FlawedSubmission(problem="The mail has no text.", requester="kim@example.com")
    accept_ticket(submission=textless, source="mail:1")
    api.patch(arrive("Still waiting"), priority="high")


def downloaded(user, query=""):
    return signed_in(user).get(f"/tickets/export/?{query}").getvalue().decode("utf-8-sig")


def test_a_json_line_is_the_ticket_as_the_api_gives_it(desk, api, settings):
    settings.PUBLIC_URL = "http://testserver"
    assert [json.loads(line) for line in exported().splitlines()] == api.get().json()["results"][
        ::-1
    ]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_exporting_and_importing_again_loses_no_field(desk, tmp_path, format):
    before, path = on_wire(*KEPT), saved(tmp_path, exported(format), f"export.{format}")
    assert "0 tickets added, 7 already here" in run_import(path)
    assert "0 tickets added, 7 already here" in run_import(path, "--history")
    Ticket.objects.all().delete()
    run_import(path)
    assert on_wire(*KEPT) == before
    assert set(json.loads(exported().splitlines()[0])) == {*KEPT, *THE_DESKS_OWN}
    # Where the model had put a ticket is nobody's answer.
    assert list(Label.objects.values_list("option", flat=True)) == ["sales"]


@pytest.mark.parametrize("batch_rows", [1, 500])
def test_tickets_of_several_sources_may_share_an_id(db, tmp_path, monkeypatch, batch_rows):
    monkeypatch.setattr("triage.files.loading.BATCH_ROWS", batch_rows)
    for source, body in [("key:shop", "One"), ("key:app", "Two"), ("mail:1", "One")]:
        accept_ticket(submission=Submission(body=body, external_id="7"), source=source)
    before = on_wire(*KEPT)
    first, second = (saved(tmp_path, exported(each), f"t.{each}") for each in ("csv", "jsonl"))
    Ticket.objects.all().delete()
    assert "3 tickets added" in run_import(first)
    for path in (first, second):
        assert "0 tickets added, 3 already here" in run_import(path)
    assert on_wire(*KEPT) == before


@pytest.mark.parametrize("sign", "=+-@\t\r")
def test_exported_text_stays_text_in_a_spreadsheet(db, sign):
    Ticket.objects.filter(pk=arrive().pk).update(subject=f"{sign}SUM(A1)")
    (row,) = csv.DictReader(io.StringIO(exported("csv"), newline=""))
    assert row["subject"] == f"'{sign}SUM(A1)"


@given(st.text("'=-\t a"))
def test_making_a_cell_inert_can_be_undone(text):
    assert revived(inert(text)) == text


def test_a_view_exports_what_it_lists_to_whoever_may_see_it(desk, agent, outsider):
    def bodies(user, query):
        return [row["body"] for row in csv.DictReader(io.StringIO(downloaded(user, query)))]

    assert bodies(agent, "status=resolved") == ["'- Ticket 2"]
    assert bodies(outsider, "q=ticket") == ["'- Ticket 0"]
    assert bodies(outsider, "status=resolved") == []
    assert json.loads(downloaded(agent, "tag=vip&format=jsonl"))["external_id"] == "007"
    assert 'href="/tickets/export/?tag=vip"' in signed_in(agent).get("/tickets/?tag=vip").text


def test_an_export_needs_no_query_for_each_ticket(desk, django_assert_max_num_queries):
    with django_assert_max_num_queries(6):
        exported("csv")
