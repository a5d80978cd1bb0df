from django.db import models
from django.urls import reverse
from django.utils import timezone

from triage.criteria.models import CriteriaVersion
from triage.files.plans import Plan, Result, Survey
from triage.tickets.models import Ticket


class Import(models.Model):
    """One file on its way in."""

    class State(models.TextChoices):
        CHECKING = "checking", "Reading the file"
        READY = "ready", "Waiting for you"
        LOADING = "loading", "Loading tickets"
        MEASURING = "measuring", "Learning and measuring"
        STUDYING = "studying", "Learning from the rest"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        UNDOING = "undoing", "Removing its tickets"
        UNDONE = "undone", "Undone"

    UNDER_WAY = (State.CHECKING, State.LOADING, State.MEASURING, State.STUDYING, State.UNDOING)

    name = models.CharField(max_length=255)
    format = models.CharField(max_length=10)
    origin = models.CharField(max_length=100, help_text="Ids are unique within one.")
    is_history = models.BooleanField()
    added_by = models.TextField(blank=True)
    added_at = models.DateTimeField(default=timezone.now)

    # Text, because PostgreSQL's jsonb would reorder the columns.
    stored_plan = models.TextField()
    stored_survey = models.TextField(default="{}")
    stored_result = models.TextField(blank=True)
    version = models.ForeignKey(CriteriaVersion, models.PROTECT, null=True, db_index=False)
    last_earlier_ticket = models.BigIntegerField(null=True, help_text="When loading began.")

    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    progress = models.FloatField(default=0, help_text="Of this state, from 0 to 1.")
    error = models.TextField(blank=True)
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    crashes = models.PositiveSmallIntegerField(default=0, help_text="Since the last progress.")

    added = models.PositiveIntegerField(default=0)
    repeated = models.PositiveIntegerField(default=0, help_text="Rows that were here already.")
    refused = models.PositiveIntegerField(default=0)
    kept = models.PositiveIntegerField(default=0, help_text="Worked on, so spared by the undo.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def source(self) -> str:
        return f"import:{self.origin}"

    @property
    def plan(self) -> Plan:
        return Plan.model_validate_json(self.stored_plan)

    @property
    def survey(self) -> Survey:
        return Survey.model_validate_json(self.stored_survey)

    @property
    def result(self) -> Result | None:
        return Result.model_validate_json(self.stored_result) if self.stored_result else None

    @property
    def row_name(self) -> str:
        """What a problem's number counts."""
        return {"xlsx": "Row", "eml": "Message", "mbox": "Message"}.get(self.format, "Line")

    @property
    def rows_done(self) -> int:
        return self.added + self.repeated + self.refused

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY


class Chunk(models.Model):
    """A piece of the file, kept where every worker can read it until its rows are loaded."""

    file = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk of import {self.file_id}"


class Batch(models.Model):
    """The tickets that one transaction added, for the undo."""

    file = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    ticket_ids = models.JSONField()

    def __str__(self) -> str:
        return f"Batch of import {self.file_id}"


class LoadedRow(models.Model):
    """Knows a ticket's row when it comes again, however its columns are mapped."""

    ticket = models.OneToOneField(Ticket, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=32)

    class Meta:
        indexes = [models.Index(fields=["digest"], name="loaded_row_by_digest")]

    def __str__(self) -> str:
        return f"Row of ticket {self.ticket_id}"


class Problem(models.Model):
    """A row that was left out."""

    file = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    line = models.PositiveIntegerField()
    cause = models.TextField()

    class Meta:
        ordering = ["line"]

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"
