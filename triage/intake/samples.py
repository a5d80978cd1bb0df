"""Adds and removes the sample tickets and colleagues of `serve --demo`."""

from django.db import transaction
from django.utils import timezone

from triage.accounts.models import User
from triage.intake.accepting import accept_tickets
from triage.intake.models import Cue, SampleSet
from triage.intake.sample_script import DEPARTMENTS, read_samples
from triage.learning.schedule import request_training
from triage.routing.deleting import delete_tickets, lock_tickets, reopen_duplicates
from triage.sla.calendars import team_calendar
from triage.tickets.choices import SAMPLE_SOURCE
from triage.tickets.models import Ticket, TicketQuerySet


def samples() -> TicketQuerySet:
    return Ticket.objects.filter(source=SAMPLE_SOURCE)


def lock_samples() -> None:
    """Playing the story and removing it take turns, as each may need several tickets."""
    SampleSet.objects.select_for_update().first()


@transaction.atomic
def add_samples() -> bool:
    """Only stores them, once. Workers judge them like any ticket, and then the story is played."""
    _, is_first_time = SampleSet.objects.get_or_create(pk=1)
    if not is_first_time:
        return False
    _add_colleagues()
    script = read_samples(now=timezone.now(), calendar=team_calendar())
    submissions = [sample.submission for sample in script]
    accept_tickets(submissions=submissions, source=SAMPLE_SOURCE, is_live=False)
    tickets = list(samples().order_by("id"))
    for ticket, sample in zip(tickets, script, strict=True):
        # Paused since it arrived, or every old one would be overdue before it was judged.
        ticket.created_at, ticket.paused_at = sample.arrives_at, sample.arrives_at
    Ticket.objects.bulk_update(tickets, ["created_at", "paused_at"])
    samples().update(due_at=None)
    Cue.objects.bulk_create(
        Cue(ticket=ticket, part=sample.part.model_dump())
        for ticket, sample in zip(tickets, script, strict=True)
    )
    return True


def _add_colleagues() -> None:
    """Inactive, so they cannot sign in or be given a ticket. No real username has a space."""
    for number, _ in enumerate(DEPARTMENTS, start=1):
        name = f"Sample agent {number}"
        User.objects.create_user(name, is_sample=True, is_active=False, can_review=False)


@transaction.atomic
def remove_samples() -> int:
    """Their judgments, labels and history go with them. The reports follow within seconds."""
    lock_samples()
    lock_tickets(samples())
    reopen_duplicates(
        Ticket.objects.filter(merged_into__in=samples()).exclude(source=SAMPLE_SOURCE)
    )
    removed = delete_tickets(samples())
    User.objects.filter(is_sample=True).delete()
    request_training()
    return removed
