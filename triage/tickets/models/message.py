from django.db import models
from django.utils import timezone


class Message(models.Model):
    """What the customer or an agent wrote to the other, after the ticket's first text."""

    class Kind(models.TextChoices):
        FOLLOW_UP = "follow_up", "Follow-up"
        REPLY = "reply"

    ticket = models.ForeignKey("Ticket", models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=10, choices=Kind)
    external_id = models.CharField(max_length=255, null=True)  # noqa: DJ001 - nulls never clash
    is_automatic = models.BooleanField(default=False, help_text="Such as a bounce.")
    awaits_judgment = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # The name outlives the account, so history stays readable.
    author = models.TextField(blank=True)
    author_key = models.CharField(  # noqa: DJ001 - nulls stay out of the index
        max_length=32, null=True, help_text="Of a follow-up: the author's `requester_key`."
    )
    body = models.TextField()

    class Meta:
        ordering = ["id"]
        constraints = [
            # The id comes first, so that its index also finds the ticket that a mail answers.
            models.UniqueConstraint(fields=["external_id", "ticket"], name="one_message_per_id")
        ]
        indexes = [
            models.Index(
                name="message_author",
                fields=["author_key"],
                condition=models.Q(author_key__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} on #{self.ticket_id}"
