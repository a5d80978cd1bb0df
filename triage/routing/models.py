from django.conf import settings
from django.db import models
from django.utils import timezone

from triage.tickets.models import Ticket


class Job(models.Model):
    """A judgment that is owed to a ticket. The row goes when the judgment is stored."""

    ticket = models.OneToOneField(Ticket, models.CASCADE, primary_key=True)
    is_live = models.BooleanField(default=True, help_text="Live tickets are judged first.")
    ready_at = models.DateTimeField(
        null=True, help_text="When a worker may claim it: the next try, or the end of a lease."
    )
    lease = models.UUIDField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    last_error = models.TextField(blank=True)
    error_detail = models.TextField(blank=True, help_text="May quote the ticket. Never logged.")
    deadline = models.DateTimeField(
        null=True, db_index=True, help_text="When the ticket shows in review if still unjudged."
    )

    class Meta:
        indexes = [
            models.Index(name="job_order", fields=["is_live", "ready_at", "ticket"]),
            models.Index(name="job_failed", fields=["ticket"], condition=~models.Q(last_error="")),
        ]

    def __str__(self) -> str:
        return f"Job for #{self.pk}"


class Pace(models.Model):
    """One row, through which all processes share a hosted backend's rate limit."""

    next_call_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Next call at {self.next_call_at}"


class ReviewHold(models.Model):
    """Keeps a ticket for one reviewer, for as long as their page stays open."""

    ticket = models.OneToOneField(Ticket, models.CASCADE, primary_key=True, related_name="hold")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Hold on #{self.pk}"


class Change(models.Model):
    """What a person did to one ticket, kept for undo. Those made together share a step."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    step = models.UUIDField()
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")
    effects = models.JSONField(help_text="On this ticket and, for a merge, on the others.")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Change to #{self.ticket_id}"


class ModelDownload(models.Model):
    """One row, through which workers tell the pages how the local models' download is going."""

    share = models.FloatField(default=0)
    progressed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.share:.0%} downloaded"
