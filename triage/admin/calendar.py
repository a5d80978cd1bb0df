from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from triage.admin.base import RecordAdmin
from triage.sla.calendars import change_calendar, team_calendar
from triage.sla.models import DAYS, REPLY_TARGETS, TARGETS, Calendar
from triage.sla.reading import zone_names

HOURS = """Write <b>09:00-17:00</b>, <b>all day</b> or <b>closed</b>. For a break, write
<b>09:00-12:30, 13:30-17:00</b>. A night shift, such as <b>21:00-02:00</b>, goes on the day it
starts."""
HOURS_TO_RESOLVE = """Only business hours count, so with 8-hour days, 24 hours is three working
days. The clock pauses while a ticket waits for the customer. A ticket that misses its target goes
up one priority."""
HOURS_TO_REPLY = """These apply only to tickets that come by a mailbox which can send, until an
agent replies from Triage. Only business hours count. A miss is recorded, and raises no priority."""


class LongSelect(forms.Select):
    """Django renders two templates for each option, which is slow for 600 time zones."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        rows = ((key, " selected" if key == value else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


class CalendarForm(forms.ModelForm[Calendar]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name.replace("_", " ")) for name in zone_names()],
        widget=LongSelect,
        help_text="Pages show times in it, and reports count days by it.",
    )

    class Meta:
        widgets = {"holidays": forms.Textarea({"rows": 5})}
        help_texts = {"holidays": "One day on each line, such as 2027-12-25 Christmas."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for day in DAYS:
            self.fields[day].widget.attrs["placeholder"] = "closed"
        for name in TARGETS + REPLY_TARGETS:
            self.initial[name] = f"{Decimal(self.initial[name]).normalize():f}"
            self.fields[name].help_text = _example(self.instance, name)


def _example(calendar: Calendar, name: str) -> str:
    due = calendar.hours.add(timezone.now(), calendar.target(name))
    local = date(due.astimezone(calendar.hours.zone), "l j F, H:i")
    return f"As last saved, a ticket that arrives now is due on {local}."


@admin.register(Calendar)
class CalendarAdmin(RecordAdmin[Calendar]):
    """There is one calendar, so its list is its form."""

    form = CalendarForm
    fieldsets = [
        ("Business hours", {"fields": ["time_zone", *DAYS, "holidays"], "description": HOURS}),
        ("Hours to resolve a ticket", {"fields": TARGETS, "description": HOURS_TO_RESOLVE}),
        ("Hours to the first reply", {"fields": REPLY_TARGETS, "description": HOURS_TO_REPLY}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_object(self, request: HttpRequest, *_: Any, **__: Any) -> Calendar:
        return team_calendar()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        page = {"title": "Hours and SLA", "subtitle": None, "show_save_and_continue": False}
        return self.change_view(request, "1", extra_context=page)

    def save_model(self, request: HttpRequest, obj: Calendar, form: Any, change: bool) -> None:
        change_calendar(calendar=obj)

    def response_change(self, request: HttpRequest, obj: Calendar) -> HttpResponse:
        messages.success(request, "Saved. The deadlines of open tickets are being moved to match.")
        return redirect(self.url("changelist"))
