from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from tests.support.desk import Api, arrive, signed_in
from triage.sla.calendars import team_calendar, team_zone
from triage.sla.models import DAYS, REPLY_TARGETS, Calendar
from triage.sla.reading import read_spans

PAGE = "/admin/sla/calendar/"
FORM = {
    **dict.fromkeys(DAYS[:5], "09:00-17:00"),
    **{"saturday": "closed", "sunday": "", "holidays": "2027-12-24 Christmas Eve\r\n\r\n"},
    **{"time_zone": "Europe/Berlin", "urgent": "0.5", "high": "4", "normal": "8", "low": "24"},
    **dict.fromkeys(REPLY_TARGETS, "0.25"),
}


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (" All Day ", [(0, 24)]),
        ("0-24", [(0, 24)]),
        ("9-17", [(9, 17)]),
        ("9am to 5:30 PM", [(9, 17.5)]),
        ("13.00 – 17.00; 8:30-12", [(8.5, 12), (13, 17)]),
        ("21:00-2:00", [(21, 26)]),
        ("12:00-02:00", [(12, 26)]),
        ("6pm-12am", [(18, 24)]),
    ],
)
def test_hours_are_read_as_people_write_them(text, spans):
    hour = timedelta(hours=1)
    assert [(opens / hour, closes / hour) for opens, closes in read_spans(text)] == spans


@pytest.mark.parametrize("text", ["9-5", "9-9", "9", "24-3", "9-25", "9:60-17", "9-12,", "soon"])
def test_unclear_hours_are_refused(text):
    with pytest.raises(ValidationError):
        read_spans(text)


def test_the_defaults_are_around_the_clock_in_the_configured_zone(db, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    ticket = arrive()
    assert ticket.due_at == ticket.created_at + timedelta(days=1)
    assert team_zone() == ZoneInfo("Asia/Tokyo")


def test_an_admin_sets_the_hours_and_changes_them(admin):
    browser = signed_in(admin)
    assert "Saved." in browser.post(PAGE, FORM, follow=True).text
    assert (team_zone().key, team_calendar().hours.week[5:]) == ("Europe/Berlin", ((), ()))
    assert team_calendar().target("urgent") == timedelta(minutes=30)
    browser.post(PAGE, FORM | {"low": "40"})
    assert Calendar.objects.get().low == 40


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        (dict.fromkeys(DAYS, "closed"), "never open"),
        (dict.fromkeys(DAYS, "") | {"monday": "09:00-09:10"}, "over a year"),
        ({"monday": "9-5"}, "24-hour clock"),
        ({"monday": "9-17\0"}, "Null characters"),
        ({"holidays": "2027-02-30"}, "Cannot read “2027-02-30”"),
        ({"holidays": "2027-12-24 to 2027-12-26"}, "its own line"),
        ({"holidays": "2027-12-24\n" * 1001}, "at most 1,000"),
        ({"time_zone": "Mars/Olympus"}, "valid choice"),
        ({"urgent": "0"}, "greater than or equal"),
        ({"low_reply": "9999"}, "over a year"),
        ({"urgent": ""}, "required"),
        ({"low": "1e30"}, "no more than 6 digits"),
    ],
)
def test_a_calendar_that_cannot_work_is_refused_with_the_reason(admin, changes, complaint):
    assert complaint in signed_in(admin).post(PAGE, FORM | changes).text
    assert not Calendar.objects.exists()


def test_pages_use_the_team_zone_and_the_api_does_not(admin, time_machine):
    time_machine.move_to("2027-01-05 07:30Z")
    browser = signed_in(admin)
    browser.post(PAGE, FORM | {"time_zone": "America/Los_Angeles"})
    assert '<option value="America/Los_Angeles" selected>' in browser.get(PAGE).text
    ticket, api = arrive(), Api()
    assert "Jan. 4, 2027, 11:30 p.m." in browser.get("/admin/accounts/apikey/").text
    assert api.get(f"{ticket.pk}/").json()["created_at"].startswith("2027-01-05T07:30")
