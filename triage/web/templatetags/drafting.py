"""What the drafting panel shows of an agent's conversation with the chat model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import template

from triage.accounts.models import User
from triage.assist.drafts.asking import conversation, drafts_of, has_chat_model
from triage.assist.drafts.models import MAX_INSTRUCTION_LENGTH, Draft
from triage.tickets.models import Ticket

register = template.Library()
register.simple_tag(has_chat_model)


@dataclass(frozen=True)
class Panel:
    """`draft` is the newest that has a text. `open` is one after it, under way or failed."""

    field_id: str
    open: Draft | None
    draft: Draft | None = None
    earlier: Sequence[Draft] = ()
    sources: Sequence[int] = ()
    is_overtaken: bool = False
    max_length = MAX_INSTRUCTION_LENGTH

    @property
    def stamp(self) -> str:
        """Changes whenever a draft that is under way has something new to show."""
        if not (self.open and self.open.is_under_way):
            return "idle"
        return f"{self.open.pk}-{len(self.open.steps)}-{self.open.is_late}"


@register.simple_tag
def drafting_panel(ticket: Ticket, user: User) -> Panel | None:
    if not has_chat_model():
        return None
    drafts = list(conversation(ticket, user))
    unwritten = drafts.pop() if drafts and not drafts[-1].text else None
    # The browser keeps what is typed under this id, so only a written draft empties the field.
    written = drafts_of(ticket, user).exclude(text="").values_list("pk", flat=True)
    field_id = f"instruction-{ticket.pk}-{written.last() or 0}"
    if not drafts:
        return Panel(field_id, unwritten)
    *earlier, draft = drafts
    sources = Ticket.objects.visible_to(user).filter(informed_drafts=draft).order_by("pk")
    newer = ticket.messages.filter(created_at__gt=draft.created_at, is_automatic=False)
    ids = list(sources.values_list("pk", flat=True))
    return Panel(field_id, unwritten, draft, earlier, ids, is_overtaken=newer.exists())


@register.filter
def total(steps: list[dict[str, Any]], name: str) -> float:
    return sum(step[name] or 0 for step in steps)
