"""Who has a ticket open just now."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from triage.accounts.models import User
from triage.tickets.models import Visit

PRESENT_FOR = timedelta(seconds=20)
# A page reports every five seconds, so every other report is written and one may be lost.
FRESH_FOR = timedelta(seconds=8)


def note_visit(*, ticket_id: int, by: User) -> None:
    now = timezone.now()
    latest = by.visits.order_by("seen_at").values_list("ticket", "seen_at").last()
    if latest and latest[0] == ticket_id and now - latest[1] < FRESH_FOR:
        return
    with suppress(IntegrityError):  # It was deleted in this very moment.
        Visit.objects.bulk_create(
            [Visit(ticket_id=ticket_id, user=by, seen_at=now)],
            update_conflicts=True,
            unique_fields=["ticket", "user"],
            update_fields=["seen_at"],
        )


def current_visits(*, but: User) -> QuerySet[Visit]:
    """A person is on one ticket at a time: the one they were seen on last."""
    moved_on = Visit.objects.filter(user=OuterRef("user"), seen_at__gt=OuterRef("seen_at"))
    return _recent_visits().exclude(user=but).exclude(Exists(moved_on))


def colleagues_on(ticket_ids: Iterable[int], *, but: User) -> dict[int, list[str]]:
    """Names by ticket id. A ticket that nobody else has open is left out."""
    # Those of the last seconds are few, and `current_visits` is slow to build.
    visits = _recent_visits().select_related("user").only("ticket", "user__name", "user__username")
    places = {visit.user: visit.ticket_id for visit in visits.order_by("seen_at")}
    wanted, names = set(ticket_ids), defaultdict(list)
    for user in sorted(places.keys() - {but}, key=User.get_username):
        if places[user] in wanted:
            names[places[user]].append(str(user))
    return dict(names)


def _recent_visits() -> QuerySet[Visit]:
    return Visit.objects.filter(seen_at__gt=timezone.now() - PRESENT_FOR)
