"""The team's calendar. Each reading is one query, so every process sees a change at once."""

from datetime import datetime
from zoneinfo import ZoneInfo

from triage.sla.models import Calendar, default_zone


def team_calendar() -> Calendar:
    return next(iter(Calendar.objects.all()), None) or Calendar(pk=1)


def team_zone() -> ZoneInfo:
    return ZoneInfo(
        next(iter(Calendar.objects.values_list("time_zone", flat=True)), default_zone())
    )


def next_opening(after: datetime) -> datetime:
    """The start of the team's next working day, or 09:00 on a day that it works throughout."""
    return team_calendar().hours.next_opening(after)


def change_calendar(*, calendar: Calendar) -> None:
    """Returns at once. The sweep then moves the deadlines, a batch at a time."""
    calendar.clean_fields(exclude=["applied_up_to"])
    calendar.applied_up_to = 0
    calendar.save()
