"""Reads dates as helpdesks and spreadsheets write them. It never guesses day from month."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from email.utils import parsedate_to_datetime

from triage.errors import Refused
from triage.files.plans import DateOrder

YEARS = range(1970, 2100)
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet has no time zone
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_PART = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_WRITTEN = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?{_PART}[-/., ]+{_PART}[-/., ]+(\d{{1,4}})"
    r"(?:[t, ]+(?:at )?(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<ahead>\d\d?:\d\d|\d{4}|\d\d?))?(?: \(.*\))?)?",
    re.ASCII,
)
_TWELVE_HOUR = re.compile(
    r"(?<![\d:.])(\d\d?)([:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?) ?([ap])\.?m(?![a-z])\.?", re.ASCII
)
_YEAR_LAST = re.compile(r"(?:[a-z]+[., ]+)?(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d", re.ASCII | re.I)
_ZONE_NAME = re.compile(r":\d\d.* ([a-z]{2,4}t|msk)\b", re.ASCII | re.I)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?", re.ASCII)
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?", re.ASCII)


def orders_that_fit(text: str) -> list[DateOrder]:
    """Empty for a date that reads the same either way."""
    if not (match := _YEAR_LAST.match(text.strip())) or int(match[1]) == int(match[2]):
        return []
    months: dict[DateOrder, str] = {"day-first": match[2], "month-first": match[1]}
    return [order for order, month in months.items() if int(month) <= len(MONTHS)]


def read_date(text: str, *, order: DateOrder | None, zone: tzinfo) -> datetime:
    """One that names no time zone is in `zone`. In UTC, as PostgreSQL refuses some offsets."""
    with suppress(ValueError, OverflowError):
        moment = _parse(" ".join(text.split()), order)
        if moment.year in YEARS:
            return (moment if moment.tzinfo else _in_zone(moment, zone, text)).astimezone(UTC)
    raise Refused(f"“{text[:40]}” is not a date. Write it as 2026-07-18 09:10.")


def _in_zone(moment: datetime, zone: tzinfo, text: str) -> datetime:
    """A name such as IST stands for several zones, so only the team's own is trusted."""
    named = _ZONE_NAME.search(text[:100])
    # The name also tells apart the two readings of the hour that repeats in autumn.
    for fold in (0, 1):
        local = moment.replace(tzinfo=zone, fold=fold)
        if not named or named[1].upper() == local.tzname():
            return local
    raise Refused(f"The time zone of “{text[:40]}” is unclear. Write an offset, such as +02:00.")


def _parse(text: str, order: DateOrder | None) -> datetime:
    if _SERIAL.fullmatch(text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if match := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # Here, because the parser of mail dates would take “PM” for a time zone.
    text = _TWELVE_HOUR.sub(_on_24_hour_clock, text.lower())
    if match := _WRITTEN.fullmatch(text):
        return datetime.fromisoformat(f"{_day(match, order)}T{_time(match)}")
    return parsedate_to_datetime(text)


def _on_24_hour_clock(time: re.Match[str]) -> str:
    hour, rest, half = time.groups()
    return f"{int(hour) % 12 + 12 * (half == 'p')}{rest}"


def _day(match: re.Match[str], order: DateOrder | None) -> str:
    first, second, third = match[1], match[2], match[3]
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif first.isalpha() or (order == "month-first" and second.isdigit()):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    if len(year) == 2:
        year = f"{19 if int(year) >= YEARS.start % 100 else 20}{year}"
    number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
    return f"{year}-{number:02}-{int(day):02}"


def _time(match: re.Match[str]) -> str:
    clock = ":".join((match[part] or "").zfill(2) for part in ("hour", "minute", "second"))
    if match["sign"]:
        hours, colon, minutes = match["ahead"].partition(":")
        return f"{clock}{match['sign']}{hours.zfill(2)}{colon}{minutes}"
    return f"{clock}Z" if match["utc"] else clock
