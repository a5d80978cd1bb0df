from django.db.models import Expression, OuterRef, Subquery

from triage.accounts.models import User
from triage.tickets.models import Ticket


def if_visible(user: User, value: Expression) -> Subquery:
    """For rows that hang on a ticket: this value of it, or null if the person may not see it.

    It is asked of each row in turn. A join may read every ticket.
    """
    ticket = Ticket.objects.visible_to(user).filter(pk=OuterRef("ticket"))
    return Subquery(ticket.values(value=value))
