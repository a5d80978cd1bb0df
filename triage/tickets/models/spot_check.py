from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from triage.criteria.models import CriteriaVersion

OPEN_FOR = timedelta(days=7)


class SpotCheckQuerySet(models.QuerySet["SpotCheck"]):
    def open(self) -> "SpotCheckQuerySet":
        """Old ones drop out, so that a week off leaves no backlog."""
        return self.filter(answered_at=None, drawn_at__gt=timezone.now() - OPEN_FOR)

    def answered(self) -> "SpotCheckQuerySet":
        return self.exclude(answered_at=None)


class SpotCheck(models.Model):
    """A ticket drawn at random on arrival. No label of it, or of a copy of its text, trains."""

    ticket = models.OneToOneField(
        "Ticket", models.CASCADE, primary_key=True, related_name="spot_check"
    )
    drawn_at = models.DateTimeField(default=timezone.now, db_index=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    held_until = models.DateTimeField(null=True)

    answers = models.JSONField(default=dict, help_text="An option's id for each criterion's key.")
    version = models.ForeignKey(CriteriaVersion, models.PROTECT, null=True, db_index=False)
    answered_at = models.DateTimeField(null=True)

    objects = SpotCheckQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Spot check of #{self.pk}"
