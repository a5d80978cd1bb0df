from triage.tickets.models.embedding import Embedding
from triage.tickets.models.event import Event
from triage.tickets.models.judgment import Judgment
from triage.tickets.models.label import Label
from triage.tickets.models.spot_check import SpotCheck, SpotCheckQuerySet
from triage.tickets.models.ticket import Ticket, TicketQuerySet

__all__ = [
    "Embedding",
    "Event",
    "Judgment",
    "Label",
    "SpotCheck",
    "SpotCheckQuerySet",
    "Ticket",
    "TicketQuerySet",
]
