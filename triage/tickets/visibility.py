from django.db.models import OuterRef, Subquery, Value

from triage.accounts.models import User
from triage.tickets.models import Ticket


def of_a_visible_ticket(user: User) -> Subquery:
    """For rows that hang on a ticket, asked of each in turn. A join may read every ticket."""
    ticket = Ticket.objects.visible_to(user).filter(pk=OuterRef("ticket"))
    return Subquery(ticket.values(is_visible=Value(True)))
