"""The figures in Prometheus's format. docs/monitoring.md says which to alert on."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from math import nan

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from triage.operations.figures import JUDGMENTS_TIMED, Figures
from triage.operations.readiness import why_not_ready


def exposition() -> bytes:
    return generate_latest(_Database())


class _Database(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        figures = Figures()
        yield _gauge("ready", "1 if /readyz answers 200.", why_not_ready(figures) is None)
        yield from _judging(figures)
        yield _gauge("review_tickets", "Tickets in review.", figures.in_review)
        yield _gauge(
            "review_ratio",
            "Of today's and yesterday's tickets, the share that did not route themselves.",
            figures.review_share,
        )
        yield from _channels(figures)


def _judging(figures: Figures) -> Iterator[GaugeMetricFamily]:
    yield _moment("worker_last_seen", "When a worker last ran a chore.", figures.worker_seen_at)
    yield _moment("last_judgment", "When a ticket was last judged.", figures.judged_at)
    backlog = {"live": figures.live_backlog, "background": figures.background_backlog}
    yield _gauges("backlog_tickets", "Tickets that wait for a judgment.", "queue", backlog)
    wait = figures.oldest_wait.total_seconds()
    yield _gauge("oldest_wait_seconds", "The age of the oldest unjudged live ticket.", wait)
    yield _gauges(
        "judgment_seconds",
        f"The backend's time, over the last {JUDGMENTS_TIMED} judgments.",
        "percentile",
        {str(each): figures.judgment_seconds(each / 100) for each in (50, 95, 100)},
    )
    retrying = max(figures.failed_jobs - figures.parked_jobs, 0)
    failed = {"retrying": retrying, "parked": figures.parked_jobs}
    yield _gauges("failed_tickets", "Unfinished ones whose judgment failed.", "state", failed)


def _channels(figures: Figures) -> Iterator[GaugeMetricFamily]:
    yield _gauge("failing_mailboxes", "Those whose last check failed.", figures.failing_mailboxes)
    yield _gauge("failing_webhooks", "Those whose last call failed.", figures.failing_webhooks)
    yield _gauge("failing_replies", "Those that failed in a day.", figures.failing_replies)
    yield _gauge("waiting_webhook_deliveries", "Not yet sent.", figures.waiting_webhook_deliveries)


def _gauge(name: str, meaning: str, value: float | None) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"triage_{name}", meaning, value=nan if value is None else value)


def _moment(name: str, meaning: str, moment: datetime | None) -> GaugeMetricFamily:
    return _gauge(f"{name}_timestamp_seconds", meaning, moment.timestamp() if moment else 0)


def _gauges(
    name: str, meaning: str, label: str, values: Mapping[str, float | None]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"triage_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], nan if value is None else value)
    return family
