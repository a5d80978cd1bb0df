"""Files as helpdesks, spreadsheets and people save them."""

import io
import json
import math
import zipfile
from datetime import UTC, datetime
from itertools import count
from zoneinfo import ZoneInfo

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import Workbook

from tests.support.desk import published
from tests.support.files import column, on_wire, run_import, saved
from triage import tables
from triage.errors import Refused
from triage.files.dates import read_date
from triage.files.models import Chunk, Import
from triage.tickets.models import Ticket

CLEAN = 'id,subject,body,department\n7,Gebühr für März,"Bitte prüfen,\ndanke",billing\n8,Hi,Yo,\n'
FIELDS = ("external_id", "subject", "body", "department")
TICKETS = [["7", "Gebühr für März", "Bitte prüfen,\ndanke", "billing"], ["8", "Hi", "Yo", None]]
NINE_TEN = datetime(2026, 7, 18, 9, 10, tzinfo=UTC)


@pytest.fixture
def load(db, tmp_path):
    return lambda content, *options, name="t.csv": run_import(
        saved(tmp_path, content, name), *options
    )


def workbook(*sheets):
    book, content = Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("prüfen;", "prüfen,"),
        CLEAN.replace(",", "\t").replace("prüfen\t", "prüfen,"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n8", "\n\n,,,\n8"),
        f"Tickets by group, March\n\n{CLEAN}",
        CLEAN.replace("Hi", "H\0i"),
        CLEAN.replace("id,subject,body,department", " Issue Key ,SUMMARY,Description,Queue"),
        CLEAN.replace("id,subject,body,department", "Ticket ID,Title,description,Group"),
        CLEAN.replace("billing", "Billing "),
        CLEAN.replace("billing", "BILLING"),
        CLEAN.replace("7,", "7.0,").replace("Yo,", " Yo ,#N/A"),
    ],
)
def test_a_table_gives_the_same_tickets_however_it_was_saved(load, content):
    load(content)
    assert on_wire(*FIELDS) == TICKETS


def test_a_workbook_is_read_past_its_cover_and_title(load):
    header = ["Ticket ID", "Subject", "Description", "Group", "Created", "Urgent"]
    first = [7.0, *TICKETS[0][1:], NINE_TEN.replace(tzinfo=None), True]
    load(
        workbook([["Read me"]], [["March"], [], header, first, [], [8, "Hi", "Yo"]]), name="t.xlsx"
    )
    assert on_wire(*FIELDS) == TICKETS
    assert (column("created_at")[0], on_wire("priority")[0]) == (NINE_TEN, ["urgent"])


def test_json_lines_may_nest_and_vary(load):
    zendesk = {
        "id": 7,
        "subject": "A\0 \ud83d",
        "requester": {"name": "Pat", "email": "p@a.example"},
    }
    zendesk |= {"group": {"name": "Sales"}, "tags": ["VIP"], "via": {"channel": "web"}}
    said = load(
        f'{json.dumps(zendesk)}\n[1]\n{{"description": "B", "subject": null}}', name="t.json"
    )
    assert on_wire("subject", "body", "requester", "department", "tags", "metadata") == [
        ["A \ufffd", "", "p@a.example", "sales", ["vip"], {"via": {"channel": "web"}}],
        ["", "B", "", None, [], {}],
    ]
    assert "Line 2: It is not one JSON object." in said


def test_nan_in_json_is_an_empty_cell(load):
    row = dict.fromkeys(["id", "subject", "requester", "tags", "score"], math.nan)
    rows = [row | {"body": body, "sums": [math.nan, math.inf]} for body in "AB"]
    load("\n".join(map(json.dumps, rows)), name="t.jsonl")
    load('body,metadata\nC,"{""sums"": [NaN, Infinity]}"\n')
    assert on_wire("body", "external_id", "subject", "requester", "tags", "metadata") == [
        [body, None, "", "", [], {"sums": [None, "Infinity"]}] for body in "ABC"
    ]


def test_mail_files_keep_sender_date_and_id(load):
    mail = "From: Pat <p@a.example>\nSubject: {0}\nMessage-ID: <{0}@a>\n"
    mail += "Date: Sat, 18 Jul 2026 11:10:00 +0200\n\n{1}From here on.\n"
    load(mail.format("a", ""), name="one.eml")
    said = load("".join(f"From - Sat\n{mail.format(n, '>')}\n" for n in "ab"), name="Inbox")
    assert "1 ticket added, 1 already here." in said
    assert on_wire("external_id", "requester") == [[f"<{n}@a>", "Pat <p@a.example>"] for n in "ab"]
    assert ({*column("created_at")}, column("body")[1].strip()) == ({NINE_TEN}, "From here on.")


def test_repeated_headers_and_unknown_words_lose_nothing(load):
    load("Summary,Comment,Comment,Labels,Labels,Status,Assignee\nHi,one,two,a,b,Parked,Kim\n")
    kept = {"Comment": "one", "Comment (2)": "two", "Status": "Parked", "Assignee": "Kim"}
    assert on_wire("metadata", "tags", "status") == [[kept, ["a", "b"], "open"]]


def test_a_second_column_for_one_field_is_kept_in_metadata(load):
    load("Summary,Summary,Group,Group\nHi,Again,sales,billing\n")
    kept = {"Summary (2)": "Again", "Group (2)": "billing"}
    assert on_wire("subject", "department", "metadata") == [["Hi", "sales", kept]]


def test_columns_can_be_named(load):
    content = "Betreff;Abteilung\nHallo;Sales\n"
    with pytest.raises(CommandError, match=r"Betreff, Abteilung.*--column"):
        load(content)
    load(content, "--column", "betreff=subject", "--column", "Abteilung=department")
    assert on_wire("subject", "department") == [["Hallo", "sales"]]


def test_an_unknown_department_is_named_with_its_count_and_can_be_created_or_mapped(load):
    content = "body,group\nA,Tier 2\nB,tier 2\nC,Money\nD,Other\n"
    with pytest.raises(CommandError, match=r"(?s)“Tier 2”: 2 rows.*--create-departments.*--map"):
        load(content)
    assert (Ticket.objects.exists(), Import.objects.exists()) == (False, False)
    load(content, "--create-departments", "--map=money=Billing", "--map=Other=", "--retire-unused")
    assert column("department__key") == ["tier_2", "tier_2", "billing", None]
    assert [option.name for option in published().department.options] == ["Billing", "Tier 2"]
    load("body,group\nE,TIER 2\n")
    assert column("department__key")[-1] == "tier_2"


@pytest.mark.parametrize(
    "text",
    [
        "18/Jul/26 9:10 AM",
        "18.07.2026 09:10",
        "2026-07-18T11:10:00+02:00",
        "2026/07/18 09:10:00 UTC",
        "2026-07-18 04:10:00 -0500",
        "July 18th, 2026 at 9:10am",
        "Sat, 18 Jul 2026 05:10:00 EDT",
        "Jul 17, 2026 9:10 PM -1200",
        "Jul 18, 2026 12:10 PM GMT+3",
        "Sat Jul 18 2026 11:10:00 GMT+0200 (Central European Summer Time)",
        "46221.381944444",
        "1784365800",
    ],
)
def test_dates_are_read_as_they_are_written(text):
    assert read_date(text, order="day-first", zone=UTC) == NINE_TEN


@pytest.mark.parametrize(
    ("time", "hour"), [("5:10 PM EDT", 21), ("12:10 a.m. PST", 8), ("9:10:00pm CEST", 19)]
)
def test_the_half_of_the_day_counts_before_a_zones_name(time, hour):
    read = read_date(f"Jul 18, 2026 {time}", order=None, zone=ZoneInfo("Europe/Berlin"))
    assert read == NINE_TEN.replace(hour=hour)


@pytest.mark.parametrize("text", ["Jul 18, 2026 9:10 PM CEST", "Sat Jul 18 09:10:00 IST 2026"])
def test_a_zones_name_that_is_not_the_teams_is_never_ignored(text):
    with pytest.raises(Refused, match="time zone"):
        read_date(text, order=None, zone=UTC)


def test_an_offset_that_postgresql_lacks_stops_no_import(load):
    load("body,created,solved,status\nA,2026-07-19T05:10+20:00,2026-07-19T05:10+20:00,solved\n")
    assert column("created_at") == column("resolved_at") == [NINE_TEN]


def test_a_date_without_a_zone_is_on_the_teams_clock():
    zone = ZoneInfo("Asia/Bangkok")
    assert read_date("7/18/26 4:10 PM", order="month-first", zone=zone) == NINE_TEN


@pytest.mark.parametrize("text", ["soon", "31.02.2026", "0001-01-01", "9" * 30, "July 2026"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Refused, match="is not a date"):
        read_date(text, order="day-first", zone=UTC)


def test_day_and_month_are_told_apart_by_the_whole_column_or_asked_for(load):
    with pytest.raises(
        CommandError, match=r"cannot be told apart.*“01/02/2026” in line 2.*--dates"
    ):
        load("body,created\nA,01/02/2026\n")
    load("body,created\nA,01/02/2026\n", "--dates", "day-first")
    load("body,created\nB,01/02/2026\nC,01/13/2026\n")
    assert [(at.month, at.day) for at in column("created_at")] == [(2, 1), (1, 2), (1, 13)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b",billing,", "needs some text"),
        (b"Hi, there,billing,2026-07-18", "more cells than the header"),
        (b'"Never closed,billing,', "Check its quotes"),
        (b"Hi,Nowhere,", "“Nowhere” is not an option of Department"),
        (b"Hi,billing,soon", "“soon” is not a date"),
        pytest.param(b"x" * (2**20 + 1) + b",,", "over the limit of 1 MB", id="long"),
    ],
)
def test_a_bad_row_is_listed_with_its_line_and_cause_and_the_others_load(load, row, cause):
    said = load(b"body,group,created\n" + b"A,,\n" * 2 + row + b"\n" + b"B,,\n" * 2)
    assert any(line.startswith("Line 4: ") and cause in line for line in said.splitlines())
    assert column("body") == ["A", "A", "B", "B"]


def test_a_stray_quote_in_every_row_does_not_have_the_file_read_for_each(tmp_path, monkeypatch):
    calls, take = count(), tables._Lines.__next__
    monkeypatch.setattr(tables._Lines, "__next__", lambda lines: (next(calls), take(lines))[1])
    path = saved(tmp_path, "subject,body\n" + '27","Broken\n' * 200 + 'Hi,"Two\nlines"\n')
    *bad, good = tables.read_table(path, known=["subject"]).rows
    assert [row.line for row in bad if "Check its quotes" in row.fault] == [*range(2, 202)]
    assert good.cells == ["Hi", "Two\nlines"]
    assert next(calls) < 1000


def test_one_bad_row_among_ten_thousand_stops_no_other(load):
    said = load(
        "id,body\n" + "".join(f"{n},{'Hi' * (n != 6000)}\n" for n in range(10_000)), "--history"
    )
    assert "Line 6002: A ticket needs some text" in said
    assert Ticket.objects.count() == 9999


@pytest.mark.parametrize(
    "content",
    [CLEAN, "body\nSame\nSame\n", "body,created\nSame,2026-07-18\nSame,2026-07-19\n"],
)
def test_the_same_file_twice_adds_nothing(load, content):
    load(content)
    assert "0 tickets added, 2 already here." in load(content)
    assert Ticket.objects.count() == 2


@pytest.mark.parametrize("mapping", ["note=body", "note=skip", "note=external_id", "body=subject"])
def test_the_same_file_under_another_mapping_adds_nothing(load, mapping):
    content = "body,note\nSame,a\nSame,a\nOther,b\n"
    load(content)
    assert "0 tickets added, 3 already here." in load(content, "--column", mapping)
    run_import("--undo", Import.objects.earliest("pk").pk)
    assert "3 tickets added" in load(content, "--column", "note=body")


def test_a_common_text_does_not_have_each_batch_fetch_its_earlier_copies(load):
    def month(number):
        return "id,subject\n" + "".join(f"{number}-{n},Missed call\n" for n in range(20))

    load(month(1), "--history")
    with CaptureQueriesContext(connection) as queries:
        assert "20 tickets added" in load(month(2), "--history")
    (sql,) = (q["sql"] for q in queries if 'AS "fingerprint"' in q["sql"])
    with connection.cursor() as cursor:
        cursor.execute(sql)
        assert len(cursor.fetchall()) == 0


def test_an_id_with_other_content_is_listed_unless_it_has_another_source(load):
    load(CLEAN)
    assert "Line 4: A ticket with this id" in load(CLEAN.replace("Yo", "Other"))
    load("id,body\n8,Other\n", "--source", "jira")
    assert column("body")[1:] == ["Yo", "Other"]


def archive(member, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(member, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("subject,body\n", "no tickets"),
        ('[{"body": "Hi"}]', "one JSON array"),
        (b"%PDF-1.7", "cannot be read"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as plain XLSX"),
        (archive("a.txt", "Hi"), "not an XLSX workbook"),
        (
            archive("xl/sheet.xml", " " * 3 * 2**20),
            "Unpacked, the workbook is over the limit of 2 MB",
        ),
        ("body\n" + "Hi\n" * 2**20, "over the limit of 2 MB"),
    ],
    ids=lambda value: repr(value[:8]),  # A zip file has the time in its next bytes.
)
def test_a_file_that_cannot_be_used_is_refused_with_the_reason(load, monkeypatch, content, message):
    monkeypatch.setattr("triage.files.workbooks.MAX_UNPACKED_BYTES", 2 * 2**20)
    monkeypatch.setattr("triage.files.importing.MAX_FILE_BYTES", 2 * 2**20)
    with pytest.raises(CommandError, match=message):
        load(content)
    assert (Import.objects.exists(), Chunk.objects.exists()) == (False, False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("£5", "cp1252"),
        ("it\u2019s €5", "cp1252"),
        ("très à côté", "cp1252"),
        ("não", "cp1252"),
        ("Proszę o zwrot pieniędzy za usługę", "cp1250"),
        ("Верните деньги", "cp1251"),
        ("返金をお願いします", "cp932"),
        ("~{abcd~}", "ascii"),
    ],
)
def test_one_telling_row_among_english_ones_keeps_its_letters(load, text, encoding):
    english = "Help,Please look at my invoice again\n" * 30
    load(f"subject,body\n{english}Hi,{text}\n".encode(encoding), "--history")
    assert column("body")[-1] == text


def test_a_stray_byte_in_utf8_costs_only_its_row(load):
    said = load("body\nGrüße\nSchön\n".encode() + "Café\n".encode("cp1252"))
    assert "Line 4: It is in another encoding" in said
    assert column("body") == ["Grüße", "Schön"]


@pytest.mark.parametrize("row", ["Hallo;Eins, zwei, drei, vier;Post", "Hallo;Closed;Email"])
def test_a_row_is_not_taken_for_a_header_whose_names_are_unknown(load, row):
    load(f"Betreff;Stand;Kanal\n{row}\n", "--column", "Betreff=subject")
    assert column("subject") == ["Hallo"]


def test_a_date_too_large_to_hold_costs_only_its_row(load):
    assert "Line 2: " in load(f"body,created\nA,1 Jan {'9' * 20} 10:00\nB,\n")
    assert column("body") == ["B"]
