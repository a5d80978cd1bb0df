"""The model-written tickets that `serve --demo` adds."""

from datetime import timedelta
from pathlib import Path

from django.db import transaction

from triage.intake.accepting import accept_tickets
from triage.intake.models import SampleSet
from triage.intake.submission import Submission
from triage.learning.schedule import request_training
from triage.tickets.models import Ticket, TicketQuerySet

SAMPLE_SOURCE = "sample"
SAMPLES = Path(__file__).with_name("samples.jsonl")
GAP = timedelta(seconds=70)


def samples() -> TicketQuerySet:
    return Ticket.objects.filter(source=SAMPLE_SOURCE)


@transaction.atomic
def add_samples() -> None:
    _, is_first_time = SampleSet.objects.get_or_create(pk=1)
    if not is_first_time:
        return
    lines = SAMPLES.read_bytes().splitlines()
    submissions = [Submission.model_validate_json(line) for line in lines]
    accept_tickets(submissions=submissions, source=SAMPLE_SOURCE, is_live=False)
    # Spread over the last few hours, so that the board has waiting times to show.
    tickets = list(samples().order_by("-id"))
    for steps, ticket in enumerate(tickets):
        ticket.created_at -= steps * GAP
    Ticket.objects.bulk_update(tickets, ["created_at"])


@transaction.atomic
def remove_samples() -> int:
    """Their judgments, labels and history go with them."""
    # Locked first, or a worker could add a judgment to a ticket that is half deleted.
    list(samples().select_for_update().values_list("pk"))
    _, deleted = samples().delete()
    request_training()
    return deleted.get(Ticket._meta.label, 0)
