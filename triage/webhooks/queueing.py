"""Turns new events and incidents into deliveries. Running it twice has one effect."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from django.db import DatabaseError, InterfaceError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from triage.locks import take_turns
from triage.logs import log_without_message
from triage.similarity.models import Incident
from triage.tickets.models import Event
from triage.webhooks.models import Delivery, HandledIncident, Webhook
from triage.webhooks.news import MAY_BE_NEWS, News, news_in, news_of, real_tickets

logger = logging.getLogger(__name__)

# For each turn, which in production holds up the other chores.
EVENTS_SKIMMED = 5000
EVENTS_READ = 300
INCIDENTS_READ = 10
INCIDENT_IS_NEWS_FOR = timedelta(days=1)
# No fault of what was being read, which therefore waits for the next turn.
MAY_PASS = (DatabaseError, InterfaceError, MemoryError)


def queue_deliveries() -> None:
    events, incidents = _unhandled_events().values("pk"), _unhandled_incidents().values("pk")
    if events.order_by().union(incidents, all=True).exists():
        _queue_events()
        _queue_incidents()


def _unhandled_events() -> QuerySet[Event]:
    return Event.objects.filter(is_handled=False)


def _unhandled_incidents() -> QuerySet[Incident]:
    since = timezone.now() - INCIDENT_IS_NEWS_FOR
    return Incident.objects.filter(last_arrival_at__gte=since, handled=None)


def _switched_on() -> list[Webhook]:
    return list(Webhook.objects.filter(is_on=True).prefetch_related("departments"))


def _queue_events() -> None:
    """By a mark on each and not by the highest id seen, since ids commit out of order."""
    ids = list(_unhandled_events().values_list("pk", flat=True)[:EVENTS_SKIMMED])
    webhooks = _switched_on()
    events = _worth_reading(ids) if webhooks else []
    if len(events) == EVENTS_READ:
        ids = [pk for pk in ids if pk <= events[-1].pk]
    deliveries = _deliveries_for(events, webhooks)
    with transaction.atomic():
        _store(deliveries)
        Event.objects.filter(pk__in=ids).update(is_handled=True)


def _worth_reading(ids: list[int]) -> list[Event]:
    is_real = Exists(real_tickets().filter(pk=OuterRef("ticket")))
    return list(Event.objects.filter(MAY_BE_NEWS, is_real, pk__in=ids)[:EVENTS_READ])


def _deliveries_for(events: list[Event], webhooks: list[Webhook]) -> list[Delivery]:
    """Halves a batch that cannot be read, until the event at fault is alone and is passed over."""
    try:
        return _deliveries((news, each) for news in news_in(events) for each in webhooks)
    except MAY_PASS:
        raise
    except Exception as error:
        if not (half := len(events) // 2):
            _pass_over(events[0], error)
            return []
    return _deliveries_for(events[:half], webhooks) + _deliveries_for(events[half:], webhooks)


def _pass_over(cause: Event | Incident, error: Exception) -> None:
    log_without_message(logger, error)
    logger.error("No webhook is told of %s %d.", cause._meta.model_name, cause.pk)


def _queue_incidents() -> None:
    for incident in _unhandled_incidents()[:INCIDENTS_READ]:
        try:
            deliveries = _deliveries((news_of(incident, each), each) for each in _switched_on())
        except MAY_PASS:
            raise
        except Exception as error:
            _pass_over(incident, error)
            deliveries = []
        with transaction.atomic():
            _store(deliveries)
            HandledIncident.objects.get_or_create(incident=incident)


def _deliveries(offers: Iterable[tuple[News | None, Webhook]]) -> list[Delivery]:
    return [news.delivery_to(webhook) for news, webhook in offers if news and news.is_for(webhook)]


def _store(deliveries: list[Delivery]) -> None:
    take_turns("webhooks")  # Two workers with overlapping rows could otherwise deadlock.
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)
