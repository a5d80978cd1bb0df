from django.conf import settings
from django.db import models

from triage.criteria.models import Department
from triage.tickets.models import Ticket


class DayTotal(models.Model):
    """What the tickets that are now with one department and assignee add to one local day.

    Rows are only ever summed. A deleted user leaves two for one place, and that does no harm.
    """

    day = models.DateField(db_index=True)
    department = models.ForeignKey(Department, models.PROTECT, null=True, db_index=False)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, db_index=False
    )

    arrived = models.IntegerField(default=0)
    resolved = models.IntegerField(default=0)
    seconds_to_resolve = models.BigIntegerField(default=0)
    decided = models.IntegerField(default=0)
    self_routed = models.IntegerField(default=0)
    corrected = models.IntegerField(default=0)
    reviewed = models.IntegerField(default=0)
    seconds_in_review = models.BigIntegerField(default=0)
    met_or_missed = models.IntegerField(default=0)
    met = models.IntegerField(default=0)
    replied = models.IntegerField(default=0)
    seconds_to_reply = models.BigIntegerField(default=0)
    reply_met_or_missed = models.IntegerField(default=0)
    reply_met = models.IntegerField(default=0)
    rated = models.IntegerField(default=0)
    frustrated = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"Total of {self.day}"


MEASURES = [field.name for field in DayTotal._meta.fields if field.default == 0]


class Contribution(models.Model):
    """What one ticket has added to the totals, so that it can be taken out again.

    It outlives a deleted ticket until that is done.
    """

    ticket = models.OneToOneField(Ticket, models.SET_NULL, null=True)
    department = models.ForeignKey(Department, models.PROTECT, null=True, db_index=False)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    zone = models.CharField(max_length=64, db_index=True, help_text="Whose days these are.")
    amounts = models.JSONField(help_text="By ISO day, then by measure.")

    def __str__(self) -> str:
        return f"Contribution of #{self.ticket_id}"


class Census(models.Model):
    """When a large desk's open tickets were last counted. There is one row at most."""

    taken_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(help_text="Put off by whoever starts the next count.")

    def __str__(self) -> str:
        return f"Census of {self.taken_at}"


class OpenCount(models.Model):
    """The open tickets of one department, routing, priority and assignee, at the last census."""

    # Unconstrained, because either may be deleted while a count is under way.
    department = models.ForeignKey(
        Department, models.DO_NOTHING, null=True, db_index=False, db_constraint=False
    )
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, null=True, db_index=False, db_constraint=False
    )
    routing = models.CharField(max_length=10)
    priority = models.SmallIntegerField()

    total = models.IntegerField()
    awake = models.IntegerField()
    oldest = models.DateTimeField(null=True, help_text="Of those that are awake.")
    due_soon = models.IntegerField()
    overdue = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.total} open"
