from django.db import models

from triage.criteria.models import CriteriaVersion


class LabelQuerySet(models.QuerySet["Label"]):
    def not_undone(self) -> "LabelQuerySet":
        # Given a join instead, PostgreSQL expects one row, and reads them all to find the newest.
        undo = Label.objects.filter(supersedes=models.OuterRef("pk"))
        return self.filter(~models.Exists(undo), supersedes=None).order_by("id")

    def standing(self) -> dict[str, "Label"]:
        """One ticket's answer in force for each criterion: the newest that was not undone."""
        return {label.criterion: label for label in self.not_undone()}


class Label(models.Model):
    """A person's answer to one criterion. Labels are only added: an undo supersedes one."""

    class Origin(models.TextChoices):
        REVIEW = "review"
        CORRECTION = "correction"
        SPOT_CHECK = "spot check"
        IMPORT = "import"
        UNDO = "undo"

    ticket = models.ForeignKey("Ticket", models.CASCADE, related_name="labels")
    version = models.ForeignKey(CriteriaVersion, models.PROTECT, db_index=False)
    criterion = models.CharField(max_length=120)
    option = models.CharField(max_length=100, blank=True, help_text="Empty in an undo.")
    origin = models.CharField(max_length=20, choices=Origin)
    supersedes = models.OneToOneField(
        "self", models.CASCADE, null=True, related_name="superseded_by"
    )
    event = models.ForeignKey("Event", models.CASCADE, related_name="labels")

    objects = LabelQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.criterion}: {self.option}"
