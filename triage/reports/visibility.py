from django.db.models import OuterRef, Subquery, Value

from triage.accounts.models import User
from triage.tickets.models import Ticket


def of_a_visible_ticket(user: User) -> Subquery:
    """Asked of each label or spot check in turn. Given a join, a database may read every ticket."""
    ticket = Ticket.objects.visible_to(user).filter(pk=OuterRef("ticket"))
    return Subquery(ticket.values(is_visible=Value(True)))
