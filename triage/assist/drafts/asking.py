"""An agent's side of the conversation about a ticket's next reply."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from triage.accounts.models import User
from triage.assist.drafts.models import MAX_INSTRUCTION_LENGTH, Draft
from triage.errors import Conflict, Refused
from triage.locks import take_turns
from triage.text import storable
from triage.tickets.models import Message, Ticket

MAX_TURNS = 20
MAX_UNDER_WAY = 5


def has_chat_model() -> bool:
    return bool(settings.CHAT_BASE_URL)


def drafts_of(ticket: Ticket, agent: User) -> QuerySet[Draft]:
    return Draft.objects.filter(ticket=ticket, agent=agent)


def conversation(ticket: Ticket, agent: User) -> QuerySet[Draft]:
    """A reply ends it, so that the next one begins afresh."""
    replies = ticket.messages.filter(kind=Message.Kind.REPLY, created_at__gt=OuterRef("created_at"))
    return drafts_of(ticket, agent).filter(~Exists(replies) | Q(ready_at__isnull=False))


@transaction.atomic
def ask_for_draft(*, ticket: Ticket, by: User, instruction: str = "") -> Draft:
    """A request that is submitted twice is written once."""
    if not has_chat_model():
        raise Refused("No chat model is set up.")
    instruction = " ".join(storable(instruction).split())
    if len(instruction) > MAX_INSTRUCTION_LENGTH:
        raise Refused(f"Say it in at most {MAX_INSTRUCTION_LENGTH} characters.")
    take_turns(f"drafts of {by.pk}")
    under_way = Draft.objects.filter(agent=by, ready_at__isnull=False)
    if same := under_way.filter(ticket=ticket).first():
        if same.instruction == instruction:
            return same
        raise Conflict("A draft is still being written. Wait for it, or stop it.")
    if under_way.count() >= MAX_UNDER_WAY:
        raise Refused(f"You are waiting for {MAX_UNDER_WAY} drafts already. Let one finish first.")
    stop_drafting(ticket=ticket, by=by)  # Takes away one that failed.
    if conversation(ticket, by).count() >= MAX_TURNS:
        raise Refused(f"This conversation has had its {MAX_TURNS} drafts. Start over.")
    return Draft.objects.create(ticket=ticket, agent=by, instruction=instruction)


def stop_drafting(*, ticket: Ticket, by: User) -> None:
    """The worker finds the row gone at its next step."""
    drafts_of(ticket, by).filter(text="").delete()


def start_over(*, ticket: Ticket, by: User) -> None:
    drafts_of(ticket, by).delete()
