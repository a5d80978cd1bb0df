"""Removes the tickets that a file added, and what the model learned from them."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from triage.files.leases import move_on, record
from triage.files.loading import LONGEST_PAUSE
from triage.files.models import Batch, Import
from triage.files.storing import delete_content
from triage.intake.priors import IMPORTER
from triage.learning.models import Measurement
from triage.learning.schedule import request_training, training_turn
from triage.routing.deleting import delete_tickets, lock_tickets
from triage.routing.giving_way import give_way
from triage.tickets.models import Event, Note, Ticket


def remove_tickets(file: Import) -> None:
    left, begun = file.batches.count(), file.progress
    for done in range(left):
        give_way(seconds=LONGEST_PAUSE)
        _remove(file, file.batches.latest("pk"), progress=begun + (1 - begun) * done / left)
    delete_content(file)
    file.problems.all().delete()
    if file.added and file.survey.labelled:
        if file.is_history and not _forget_measurements():
            return
        request_training()
    move_on(file, Import.State.UNDONE, stored_result="", stored_survey="{}")


@transaction.atomic
def _remove(file: Import, batch: Batch, *, progress: float) -> None:
    """A ticket that someone has worked on since is this desk's own, and stays."""
    tickets = Ticket.objects.filter(pk__in=batch.ticket_ids)
    lock_tickets(tickets)
    untouched = tickets.filter(
        ~Exists(Event.objects.filter(ticket=OuterRef("pk")).exclude(actor__in=["", IMPORTER])),
        ~Exists(Note.objects.filter(ticket=OuterRef("pk"))),
        ~Exists(Ticket.objects.filter(merged_into=OuterRef("pk"))),
        revision=0,
        messages=None,
    )
    delete_tickets(Ticket.objects.filter(pk__in=list(untouched.values_list("pk", flat=True))))
    batch.delete()
    record(file, progress=progress, kept=file.kept + tickets.count())


def _forget_measurements() -> bool:
    """A certificate would keep in force the model that the file taught, on evidence now gone."""
    with training_turn() as lease:
        if lease:
            Measurement.objects.all().delete()
        return lease is not None
