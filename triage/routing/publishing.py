"""Publishes criteria, and looks after the tickets of departments that they retire."""

from collections.abc import Mapping

from django.db import transaction

from triage.accounts.models import Actor
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion, Department
from triage.criteria.versions import add_version
from triage.errors import Refused
from triage.learning.schedule import request_training
from triage.routing.queue.jobs import rejudge_jobs, retry_failed
from triage.routing.retiring import move_some_tickets, name_heirs, recall_tickets
from triage.tickets.choices import UNFINISHED
from triage.tickets.models import Ticket


def departments_retired_by(criteria: Criteria) -> dict[Department, int]:
    """Each with the number of tickets that would need a new home."""
    retiring = Department.objects.open().exclude(key__in=criteria.department.by_outcome)
    unfinished = Ticket.objects.filter(status__in=UNFINISHED)
    return {old: unfinished.filter(department=old).count() for old in retiring}


def publish(
    *, criteria: Criteria, after: int, moves: Mapping[str, str], by: Actor | None = None
) -> CriteriaVersion:
    """`moves` maps a retired department's key to its heir's. Other tickets go to review."""
    retiring = departments_retired_by(criteria)
    for old, new in moves.items():
        if old not in {department.key for department in retiring}:
            raise Refused(f"“{old}” is not a department that these criteria retire.")
        if not criteria.department.option(new):
            raise Refused(f"“{new}” is not a department in these criteria.")
    revived = list(
        Department.objects.filter(is_retired=True, key__in=criteria.department.by_outcome)
    )
    with transaction.atomic():
        version = add_version(criteria=criteria, after=after, published_by=str(by or ""))
        recall_tickets(revived)
        name_heirs(retiring, moves)
        rejudge_jobs().delete()  # Nobody has asked for them to be judged by this version.
        request_training()
    move_some_tickets()
    retry_failed()  # The backend may have rejected the old wording.
    return version
