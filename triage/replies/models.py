from datetime import timedelta

from django.db import models
from django.utils import timezone

from triage.leases import Leased
from triage.tickets.models import Message

MAX_REPLY_LENGTH = 20_000


class Delivery(Leased):
    """The mail that a reply is owed. Every try sends it under the reply's one Message-ID."""

    LEASE = timedelta(seconds=60)

    reply = models.OneToOneField(Message, models.CASCADE, primary_key=True)
    recipient = models.TextField()
    subject = models.TextField()
    references = models.JSONField(default=list, help_text="The last is the mail that it answers.")

    ready_at = models.DateTimeField(
        null=True,
        default=timezone.now,
        db_index=True,
        help_text="The next try, or the end of a lease. Empty once sent or given up.",
    )
    last_error = models.TextField(blank=True, help_text="May name the customer. Never logged.")
    sent_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(default=timezone.now, help_text="Tells pages to update.")

    class Meta:
        indexes = [
            models.Index(
                name="reply_failed", fields=["changed_at"], condition=~models.Q(last_error="")
            )
        ]

    def __str__(self) -> str:
        return f"Delivery of reply {self.pk}"

    @property
    def is_given_up(self) -> bool:
        return not (self.sent_at or self.ready_at)


class SavedReply(models.Model):
    title = models.CharField(max_length=100, unique=True, help_text="Agents find it by this.")
    body = models.TextField(
        "text",
        max_length=MAX_REPLY_LENGTH,
        help_text="Plain text. It can be edited before it goes.",
    )

    class Meta:
        ordering = ["title"]
        verbose_name_plural = "saved replies"

    def __str__(self) -> str:
        return self.title
