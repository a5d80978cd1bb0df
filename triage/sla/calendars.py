"""The team's calendar. Each reading is one query, so every process sees a change at once."""

from datetime import datetime
from zoneinfo import ZoneInfo

from triage.prepared import Prepared
from triage.sla.models import Calendar

_CALENDAR = Prepared(Calendar.objects.all())


def team_calendar() -> Calendar:
    return _CALENDAR.first() or Calendar(pk=1)


def team_zone() -> ZoneInfo:
    return ZoneInfo(team_calendar().time_zone)


def next_opening(after: datetime) -> datetime:
    """The start of the team's next working day, or 09:00 on a day that it works throughout."""
    return team_calendar().hours.next_opening(after)


def change_calendar(*, calendar: Calendar) -> None:
    """Returns at once. The sweep then moves the deadlines, a batch at a time."""
    calendar.clean_fields(exclude=["applied_up_to"])
    calendar.applied_up_to = 0
    calendar.save()
