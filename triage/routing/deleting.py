"""Deletes tickets, with all that hangs on them. The caller has a transaction."""

from triage.routing.actions.changing import change_status
from triage.routing.placing import lock_for_change, place
from triage.similarity.models import Incident
from triage.tickets.choices import Status
from triage.tickets.models import Ticket, TicketQuerySet


def lock_tickets(tickets: TicketQuerySet) -> list[int]:
    """Comes first, or a worker could add a judgment to a ticket that is half deleted."""
    return list(tickets.select_for_update().order_by("pk").values_list("pk", flat=True))


def reopen_duplicates(duplicates: TicketQuerySet) -> None:
    """One whose survivor is deleted would otherwise stay resolved with nobody on it."""
    for ticket_id in list(duplicates.values_list("pk", flat=True)):
        ticket = lock_for_change(ticket_id)
        change_status(ticket, Status.OPEN, by=None)
        place(ticket)


def delete_tickets(tickets: TicketQuerySet) -> int:
    """Takes locked tickets. A duplicate that stays behind now counts as a ticket of its own."""
    Ticket.objects.filter(merged_into__in=tickets).update(is_counted=False)
    incidents = list(Incident.objects.filter(members__ticket__in=tickets).distinct())
    _, deleted = tickets.only("pk").delete()
    Incident.objects.filter(pk__in=[each.pk for each in incidents], members=None).delete()
    return deleted.get(Ticket._meta.label, 0)
