"""What /readyz, /metrics and the status page know. No query reads more than an index gives."""

from datetime import datetime, timedelta
from functools import cached_property
from math import ceil

from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet, Sum
from django.utils import timezone

from triage.mail.models import Mailbox
from triage.operations.workers import last_check_in
from triage.replies.models import Delivery as ReplyDelivery
from triage.reports.models import DayTotal
from triage.routing.models import Job
from triage.sla.calendars import team_zone
from triage.tickets.choices import UNFINISHED
from triage.tickets.models import Judgment, Ticket
from triage.webhooks.models import Delivery, Webhook

LONGEST_SILENCE = timedelta(minutes=1)
JUDGMENTS_TIMED = 200


def failures() -> QuerySet[Job]:
    """Resolving a ticket that cannot be judged ends the alarm about it."""
    unfinished = Ticket.objects.filter(pk=OuterRef("pk"), status__in=UNFINISHED)
    return Job.objects.filter(Exists(unfinished)).exclude(last_error="")


class Figures:
    """Each is read from the database when it is first asked for, so every process agrees."""

    def __init__(self) -> None:
        self.now = timezone.now()

    @cached_property
    def worker_seen_at(self) -> datetime | None:
        return last_check_in()

    @property
    def is_worker_silent(self) -> bool:
        return not self.worker_seen_at or self.now - self.worker_seen_at > LONGEST_SILENCE

    @cached_property
    def live_backlog(self) -> int:
        return Job.objects.filter(is_live__in=[True], ready_at__isnull=False).count()

    @cached_property
    def background_backlog(self) -> int:
        return Job.objects.filter(is_live__in=[False], ready_at__isnull=False).count()

    @cached_property
    def waiting_since(self) -> datetime | None:
        """Of the oldest live ticket that is still being tried. A few jobs are for follow-ups."""
        live = Job.objects.filter(is_live__in=[True], ready_at__isnull=False)
        # Ordered by the bare id, PostgreSQL would walk past every imported ticket's job.
        oldest = list(live.order_by(F("ticket_id") + 0).values_list("pk", flat=True)[:100])
        tickets = Ticket.objects.filter(pk__in=oldest)
        rows = tickets.values_list("created_at", "judgment", "is_backlog")
        return min((at for at, judgment, old in rows if not (judgment or old)), default=None)

    @property
    def oldest_wait(self) -> timedelta:
        return max(self.now - (self.waiting_since or self.now), timedelta())

    @property
    def is_behind(self) -> bool:
        return bool(self.oldest_wait > settings.JUDGMENT_DEADLINE)

    @property
    def is_stalled(self) -> bool:
        """Tickets wait, and none has been judged for as long."""
        recently = self.now - settings.JUDGMENT_DEADLINE
        return self.is_behind and not (self.judged_at and self.judged_at > recently)

    @cached_property
    def _judgments(self) -> list[tuple[datetime, int]]:
        latest = Judgment.objects.order_by("-pk")[:JUDGMENTS_TIMED]
        return list(latest.values_list("created_at", "milliseconds"))

    @property
    def judged_at(self) -> datetime | None:
        return max((at for at, _ in self._judgments), default=None)

    def judgment_seconds(self, quantile: float) -> float | None:
        times = sorted(milliseconds for _, milliseconds in self._judgments)
        return times[ceil(quantile * len(times)) - 1] / 1000 if times else None

    @cached_property
    def failed_jobs(self) -> int:
        return failures().count()

    @cached_property
    def parked_jobs(self) -> int:
        """The failed ones that will not be tried again by themselves."""
        return failures().filter(ready_at=None).count()

    @cached_property
    def in_review(self) -> int:
        return Ticket.objects.in_review().count()

    @cached_property
    def review_share(self) -> float | None:
        """Of the tickets that came today and yesterday, those that did not route themselves."""
        yesterday = timezone.localdate(self.now, team_zone()) - timedelta(days=1)
        days = DayTotal.objects.filter(day__gte=yesterday)
        sums = days.aggregate(all=Sum("decided"), alone=Sum("self_routed"))
        return (sums["all"] - sums["alone"]) / sums["all"] if sums["all"] else None

    @cached_property
    def failing_mailboxes(self) -> int:
        return Mailbox.objects.receiving().exclude(last_error="").count()

    @cached_property
    def failing_webhooks(self) -> int:
        return sum(webhook.is_failing for webhook in Webhook.objects.filter(is_on=True))

    @cached_property
    def waiting_webhook_deliveries(self) -> int:
        return Delivery.objects.filter(next_try_at__isnull=False).count()

    @cached_property
    def failing_replies(self) -> int:
        """Those whose last try failed within a day. One that was given up then stops counting."""
        failed = ReplyDelivery.objects.exclude(last_error="")
        return failed.filter(changed_at__gt=self.now - timedelta(days=1)).count()
