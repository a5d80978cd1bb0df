from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from triage.leases import Leased
from triage.tickets.models import Ticket

MAX_INSTRUCTION_LENGTH = 500
LATE_AFTER = timedelta(seconds=20)


class Draft(Leased):
    """One turn of an agent's conversation with the chat model about a ticket."""

    LEASE = timedelta(seconds=15)

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="reply_drafts")
    agent = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    instruction = models.TextField(blank=True, help_text="What the agent asked for.")
    created_at = models.DateTimeField(default=timezone.now)

    ready_at = models.DateTimeField(
        null=True,
        default=timezone.now,
        db_index=True,
        help_text="When it was asked for, or the end of a lease. Empty once written or failed.",
    )

    text = models.TextField(blank=True)
    is_cut_off = models.BooleanField(default=False)
    failure = models.TextField(blank=True, help_text="Why there is no text, or no verdict.")
    verdict = models.JSONField(null=True)
    steps = models.JSONField(default=list)
    articles = models.JSONField(default=list, help_text="The title and address of each.")
    drew_on = models.ManyToManyField(
        Ticket, related_name="informed_drafts", help_text="The other tickets that the model read."
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                name="one_draft_under_way",
                fields=["ticket", "agent"],
                condition=Q(ready_at__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return f"Draft {self.pk} for #{self.ticket_id}"

    @property
    def is_under_way(self) -> bool:
        return self.ready_at is not None

    @property
    def is_late(self) -> bool:
        """Whether no worker has it, long after one should."""
        return self.ready_at is not None and timezone.now() - self.ready_at > LATE_AFTER
