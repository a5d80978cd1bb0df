from django.urls import reverse

from triage.tickets.choices import Routing, Status
from triage.tickets.models import Ticket


def outcome_of(ticket: Ticket) -> str:
    """Where a ticket is now, as a sentence."""
    if ticket.status == Status.RESOLVED:
        return f"Ticket {ticket} is resolved."
    if ticket.status == Status.SPAM:
        return f"Ticket {ticket} is in spam."
    if ticket.status == Status.PENDING:
        return f"Ticket {ticket} is pending."
    if ticket.department:
        return f"Ticket {ticket} is in {ticket.department} at {ticket.priority_key} priority."
    if ticket.routing == Routing.REVIEW:
        return f"Ticket {ticket} is in review."
    return f"Ticket {ticket} is waiting to be judged."


def invitation_to_set_up(address: str, token: str) -> str:
    link = address + reverse("setup", args=[token])
    return f"Create the first admin with this one-time link:\n\n    {link}\n"


def exact_percent(share: float) -> str:
    """For a number that someone set, such as 0.5 or 99.95, which rounding would misstate."""
    return f"{share * 100:g}"
