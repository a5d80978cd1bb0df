from triage.tickets.models.event import Event
from triage.tickets.models.judgment import Judgment
from triage.tickets.models.label import Label
from triage.tickets.models.ticket import Ticket, TicketQuerySet

__all__ = ["Event", "Judgment", "Label", "Ticket", "TicketQuerySet"]
