from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce, Least
from django.db.models.lookups import LessThanOrEqual
from django.urls import get_script_prefix
from django.utils import timezone

from judgments import Answer
from triage.accounts.models import Actor, ApiKey, Role, User
from triage.criteria.models import Department
from triage.tickets.choices import Priority, Routing, Status
from triage.tickets.overrides import Overrides

# The customer's text never changes, and may be a megabyte.
CHANGING_FIELDS = (
    "status",
    "routing",
    "priority",
    "department",
    "assignee",
    "resolved_at",
    "snoozed_until",
    "merged_into",
    "due_at",
    "paused_at",
    "paused_for",
    "breached_at",
    "is_escalated",
    "restarted_at",
    "earlier_miss_at",
    "follow_up_priority",
    "expects_reply",
    "reply_due_at",
    "reply_grace",
    "reply_missed_at",
    "replied_at",
    "judgment",
    "failure",
    "review_reasons",
    "stored_overrides",
    "outcomes",
    "revision",
    "is_counted",
)

# The nearer deadline. SQLite's least of two is null if either is.
NEXT_DUE = Least(Coalesce("due_at", "reply_due_at"), Coalesce("reply_due_at", "due_at"))


def due_by(moment: datetime) -> Q:
    """Of open tickets, those that need a first reply or a resolution by then."""
    return Q(LessThanOrEqual(NEXT_DUE, moment))


def in_sight_of(actor: Actor) -> Q:
    """What an agent or admin sees, of any rows that have a department and an assignee."""
    if actor.role == Role.ADMIN:
        return Q()
    visible = Q(department__in=actor.departments.all())
    if isinstance(actor, User):
        visible |= Q(assignee=actor)
    if actor.can_review:
        visible |= Q(department=None)
    return visible


class TicketQuerySet(models.QuerySet["Ticket"]):
    def visible_to(self, actor: Actor) -> "TicketQuerySet":
        """The one visibility rule. Every list, count and endpoint starts here."""
        if actor.role == Role.ADMIN:
            return self.all()
        if isinstance(actor, ApiKey) and actor.role == Role.INTAKE:
            return self.filter(source=actor.source)
        return self.filter(in_sight_of(actor))

    def in_review(self) -> "TicketQuerySet":
        return self.filter(status=Status.OPEN, department=None, routing=Routing.REVIEW)

    def most_urgent_first(self) -> "TicketQuerySet":
        return self.order_by("-priority", "created_at", "id")

    def soonest_due_first(self) -> "TicketQuerySet":
        return self.order_by(NEXT_DUE, "id")

    def snoozed(self) -> "TicketQuerySet":
        return self.filter(snoozed_until__gt=timezone.now())

    def awake(self) -> "TicketQuerySet":
        """A snooze ends by the clock alone, so no stopped worker can hide a ticket."""
        return self.exclude(snoozed_until__gt=timezone.now())


class Ticket(models.Model):
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    source = models.CharField(max_length=120)
    external_id = models.CharField(max_length=255, null=True)  # noqa: DJ001 - nulls never clash
    fingerprint = models.CharField(max_length=64)
    text_digest = models.CharField(max_length=32, help_text="Shared by copies of one text.")
    is_backlog = models.BooleanField(default=False, help_text="Imported or a sample, not live.")
    is_history = models.BooleanField(default=False, help_text="Imported as already solved.")

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    routing = models.CharField(max_length=10, choices=Routing, default=Routing.WAITING)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    department = models.ForeignKey(Department, models.PROTECT, null=True, db_index=False)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, db_index=False
    )
    resolved_at = models.DateTimeField(null=True)
    snoozed_until = models.DateTimeField(null=True)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="duplicates")

    due_at = models.DateTimeField(null=True, help_text="Empty while the clock is paused.")
    paused_at = models.DateTimeField(null=True)
    paused_for = models.DurationField(default=timedelta, help_text="In business hours.")
    breached_at = models.DateTimeField(null=True)
    is_escalated = models.BooleanField(default=False, help_text="Whether a breach lifts priority.")
    restarted_at = models.DateTimeField(null=True, help_text="When a follow-up began a new clock.")
    earlier_miss_at = models.DateTimeField(null=True, help_text="A deadline missed before that.")
    follow_up_priority = models.SmallIntegerField(
        choices=Priority, null=True, help_text="The highest that a follow-up has called for."
    )

    expects_reply = models.BooleanField(default=False, help_text="Whether a first reply is timed.")
    reply_due_at = models.DateTimeField(null=True, help_text="Only while open and owed one.")
    reply_grace = models.DurationField(default=timedelta, help_text="Added by follow-ups.")
    reply_missed_at = models.DateTimeField(null=True)
    replied_at = models.DateTimeField(null=True, help_text="When the first reply was written.")

    judgment = models.ForeignKey("Judgment", models.SET_NULL, null=True, related_name="+")
    failure = models.TextField(blank=True, help_text="Why there is no judgment yet.")
    review_reasons = models.JSONField(default=list)
    stored_overrides = models.JSONField(default=dict)
    outcomes = models.JSONField(default=dict, help_text="The option in force, by criterion.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts people's changes.")
    is_counted = models.BooleanField(default=False, help_text="Whether reports have it as it is.")

    requester_key = models.CharField(max_length=32, help_text="Shared by one person's tickets.")
    requester = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    body = models.TextField(blank=True)

    objects = TicketQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["external_id", "source"], name="one_ticket_per_id"),
            models.CheckConstraint(
                name="open_ticket_is_in_some_list",
                condition=Q(department__isnull=False)
                | Q(routing__in=[Routing.WAITING, Routing.REVIEW])
                | Q(status=Status.SPAM),
            ),
        ]
        indexes = [
            # The last five columns let the board count without reading a ticket.
            models.Index(
                name="ticket_queue",
                fields=[
                    *("status", "department", "-priority", "created_at", "id"),
                    *("routing", "assignee", "snoozed_until", "due_at", "reply_due_at"),
                ],
            ),
            models.Index(
                name="ticket_routing",
                fields=[
                    *("status", "routing", "-priority", "created_at", "id"),
                    *("department", "assignee", "snoozed_until"),
                ],
            ),
            # A filter that few tickets pass then skips the others without reading them.
            models.Index(
                name="ticket_order",
                fields=[
                    *("status", "-priority", "created_at", "id"),
                    *("department", "assignee", "snoozed_until"),
                ],
            ),
            # One person's tickets, or nobody's, in the order in which they are worked on.
            models.Index(
                name="ticket_turn",
                fields=[
                    *("assignee", "status", "-priority", "created_at", "id"),
                    *("department", "routing", "snoozed_until"),
                ],
            ),
            models.Index(name="ticket_assignee", fields=["assignee", "id"]),
            models.Index(
                name="ticket_snoozed",
                fields=["status", "-priority", "created_at", "id", "snoozed_until"],
                condition=Q(snoozed_until__isnull=False),
            ),
            models.Index("status", NEXT_DUE, "id", name="ticket_next_due"),
            models.Index(
                name="ticket_due", fields=["status", "breached_at", "due_at", "reply_due_at"]
            ),
            models.Index(
                name="ticket_reply_due",
                fields=["reply_missed_at", "reply_due_at"],
                condition=Q(reply_due_at__isnull=False),
            ),
            models.Index(name="ticket_requester", fields=["requester_key", "created_at", "id"]),
            # With the columns of `visible_to`, so that counting a list reads no ticket.
            models.Index(name="ticket_history", fields=["status", "id", "department", "assignee"]),
            models.Index(name="ticket_source", fields=["source", "id"]),
            models.Index(name="ticket_live", fields=["created_at"], condition=Q(is_backlog=False)),
            models.Index(name="ticket_text", fields=["text_digest"]),
            models.Index(name="ticket_uncounted", fields=["id"], condition=Q(is_counted=False)),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        # Spelt out, because `reverse` is slow, and an export asks for every ticket's.
        return f"{get_script_prefix()}tickets/{self.pk}/"

    @property
    def answers(self) -> Mapping[str, Answer]:
        return self.judgment.result.answers if self.judgment else {}

    @property
    def overrides(self) -> Overrides:
        return Overrides.model_validate(self.stored_overrides)

    def override(self, **changes: Any) -> None:
        changed = self.overrides.model_copy(update=changes)
        self.stored_overrides = changed.model_dump(mode="json", exclude_none=True)

    def set_status(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self.resolved_at = timezone.now() if status == Status.RESOLVED else None
            self.snoozed_until = self.merged_into = None

    @property
    def can_snooze(self) -> bool:
        return self.status == Status.OPEN and self.department_id is not None

    @property
    def is_snoozed(self) -> bool:
        return self.snoozed_until is not None and self.snoozed_until > timezone.now()

    @property
    def next_due_at(self) -> datetime | None:
        """The nearer of an open ticket's two deadlines."""
        deadlines = (self.due_at, self.reply_due_at) if self.status == Status.OPEN else ()
        return min(filter(None, deadlines), default=None)

    @property
    def priority_key(self) -> str:
        return Priority(self.priority).key
