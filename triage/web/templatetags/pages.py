import json
import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django import template
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from triage.accounts.models import User
from triage.criteria.definition import as_text
from triage.reports.board import Board, board_for
from triage.routing.models import ModelDownload
from triage.routing.queue.download import DOWNLOAD_SHARE, current_download
from triage.routing.reviewing.spot_checks import spot_checks_for
from triage.tickets.choices import SAMPLE_SOURCE, UNFINISHED, Priority
from triage.tickets.filters import DUE_SOON
from triage.tickets.models import SpotCheck, Ticket
from triage.web.editing import address
from triage.web.wording import exact_percent

register = template.Library()
register.filter(as_text)
register.filter(exact_percent)
register.simple_tag(address)
register.simple_tag(current_download)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return mark_safe(lucide(name, size=16, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
def counts_for(user: User, counted: Board | None) -> Board:
    """The sidebar shares the dashboard's count, so the two agree and cost one query."""
    return counted or board_for(user)


@register.simple_tag
def count_spot_checks(user: User) -> int:
    # Building the full query takes longer than asking whether it is needed.
    return spot_checks_for(user).count() if SpotCheck.objects.open().exists() else 0


@register.filter
def age(moment: datetime) -> str:
    """How far a moment lies from now, either way."""
    return _length(timezone.now() - moment)


def _length(span: timedelta) -> str:
    minutes = int(abs(span).total_seconds() // 60)
    if minutes < 1:
        return "<1 min"
    if minutes < 60:
        return f"{minutes} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60)} d"


@register.filter
def as_moment(text: str) -> datetime:
    return datetime.fromisoformat(text)


@register.filter
def as_id(name: str) -> str:
    """htmx finds a preserved field by a selector, which a colon or a percent sign would break."""
    return re.sub(r"\W", lambda match: f"-{ord(match[0]):x}", name)


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share * 100:.0f}"


@register.filter
def fine_percent(share: float) -> str:
    """For a measured error, where a tenth of a point can be the gap to its target."""
    return exact_percent(round(share, 3))


@register.filter
def is_learning(download: ModelDownload) -> bool:
    return download.share >= DOWNLOAD_SHARE


@register.filter
def is_sample(ticket: Ticket) -> bool:
    return ticket.source == SAMPLE_SOURCE


@register.filter
def is_unfinished(ticket: Ticket) -> bool:
    return ticket.status in UNFINISHED


@register.filter
def deadline(ticket: Ticket) -> str:
    return _deadline(ticket, due, due - timezone.now()) if (due := ticket.next_due_at) else ""


@register.filter
def deadline_or_age(ticket: Ticket) -> str:
    due, now = ticket.next_due_at, timezone.now()
    if due and due - now <= DUE_SOON:
        return _deadline(ticket, due, due - now)
    return _time("hint", ticket.created_at, _length(now - ticket.created_at))


def _deadline(ticket: Ticket, due: datetime, left: timedelta) -> str:
    what = "reply " if due == ticket.reply_due_at else ""
    if left <= timedelta():
        return _time("hint due late", due, f"{what}{_length(left)} late")
    style = "hint due soon" if left <= DUE_SOON else "hint due"
    return _time(style, due, f"{what}due in {_length(left)}")


def _time(style: str, moment: datetime, words: str) -> SafeString:
    return mark_safe(
        f'<time class="{style}" datetime="{moment.isoformat()}">{escape(words)}</time>'
    )


@register.filter
@cache
def priority_badge(priority: int) -> SafeString:
    return render_to_string("priority.html", {"key": Priority(priority).key})


@register.simple_tag
def opening_address(request: HttpRequest) -> str:
    """With a ticket's id after it, this opens the ticket beside the same list."""
    query = request.GET.copy()
    query.pop("ticket", None)
    query["ticket"] = ""
    return escape(f"?{query.urlencode()}")  # Once, and not for each row.


@register.filter
def is_set_up_page(request: HttpRequest) -> bool:
    return request.path.startswith(
        ("/criteria/", "/examples/", "/welcome/", "/import/", "/status/")
    )


@register.filter
def origin(ticket: Ticket) -> str:
    kind, _, name = ticket.source.partition(":")
    return {
        "key": f"by API from {name}",
        "mail": "by mail",
        "import": "from a file",
        "form": "by the form",
        "sample": "as a sample",
    }[kind]


@register.filter
def pretty_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
