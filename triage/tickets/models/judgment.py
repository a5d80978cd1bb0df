from functools import cached_property

from django.db import models

from judgments import Result
from triage.criteria.models import CriteriaVersion
from triage.tickets.thresholds import Threshold


class Judgment(models.Model):
    """The backend's answers to every criterion. It never changes, and holds no customer text."""

    ticket = models.ForeignKey("Ticket", models.CASCADE, related_name="judgments", db_index=False)
    round = models.PositiveSmallIntegerField(default=1)
    version = models.ForeignKey(CriteriaVersion, models.PROTECT, db_index=False)
    model = models.CharField(max_length=200)
    answers = models.JSONField()
    stored_thresholds = models.JSONField(default=dict, help_text="Those that spot checks had set.")
    milliseconds = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ticket", "round"], name="one_judgment_per_round")
        ]

    def __str__(self) -> str:
        return f"Judgment of #{self.ticket_id}"

    @cached_property
    def result(self) -> Result:
        return Result(model=self.model, answers=self.answers)

    @property
    def option_ids(self) -> dict[str, str]:
        """What the model chose, by criterion."""
        criteria, answers = self.version.criteria, self.result.answers
        return {key: criteria[key].by_outcome[each.outcome].id for key, each in answers.items()}

    @property
    def thresholds(self) -> dict[str, Threshold]:
        return {key: Threshold(**stored) for key, stored in self.stored_thresholds.items()}
