from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

MOST_DAYS = 36_500


class Erasure(models.Model):
    """That one requester was erased, or what retention erased on one day. It names no customer."""

    class Stage(models.TextChoices):
        DELETED = "deleted", "Clearing the search index"
        MERGING = "merging", "Clearing the search index"
        RELEARNING = "relearning", "Waiting for the model to be refitted"
        DONE = "done", "Done"

    began_at = models.DateTimeField(default=timezone.now)
    by = models.TextField(blank=True, help_text="Who asked for it.")
    cutoff = models.DateTimeField(null=True, unique=True, help_text="Only retention has one.")
    tickets = models.PositiveIntegerField(default=0)
    follow_ups = models.PositiveIntegerField(default=0, help_text="On other people's tickets.")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.DELETED, db_index=True)
    awaited_request = models.BigIntegerField(default=0, help_text="Training must get this far.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Erasure {self.pk}"


class Retention(models.Model):
    """How long finished tickets are kept. There is one row, or none while they are all kept."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    days = models.PositiveIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(MOST_DAYS)]
    )
    set_by = models.TextField(blank=True)
    set_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="one_retention", condition=models.Q(id=1, days__range=(1, MOST_DAYS))
            )
        ]

    def __str__(self) -> str:
        return f"Retention of {self.days} days"
