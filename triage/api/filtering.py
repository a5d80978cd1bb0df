from typing import Any

from django.db import connection
from django.http import QueryDict
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.exceptions import ValidationError

from triage.accounts.models import Role
from triage.api.authentication import key_of
from triage.errors import Forbidden, Refused
from triage.tickets.choices import Routing, Status
from triage.tickets.filters import TicketFilter
from triage.tickets.models import Ticket

# Filters that one index can serve together. SQLite may pass over it for the order of the page.
INDEXED_TOGETHER = (
    ("external_id", "requester"),
    ("department", "priority", "routing", "snoozed"),
    ("due",),
)
FEW = 500


class TicketFiltering(DjangoFilterBackend):
    def filter_queryset(self, request: Any, queryset: Any, view: Any) -> Any:
        query, key = request.query_params, key_of(request)
        if key.role == Role.INTAKE and query.get("tag"):
            raise Forbidden("An intake key cannot see tags.", field="tag")
        # The filter would take any other word to mean every ticket.
        if query.get("snoozed", "").lower() not in ("", "true", "false", "1", "0"):
            raise Refused("Use true or false.", field="snoozed")
        filters = view.filterset_class(query, queryset, request=request)
        if not filters.is_valid():
            # django-filter's own translation takes a % in the caller's text for a placeholder.
            raise ValidationError(filters.errors)
        if query.get("routing") == Routing.REVIEW and key.role == Role.AGENT and not key.can_review:
            return queryset.none()  # They have no department, which the database cannot foresee.
        if connection.vendor == "sqlite":
            return _by_index_if_few(filters.qs, query)
        return filters.qs.filter(status__in=Status.values)  # The indexes start with the status.


def _by_index_if_few(tickets: Any, query: QueryDict) -> Any:
    """SQLite has no statistics: it would read every ticket to find a few, or sort most of them."""
    for names in INDEXED_TOGETHER:
        if asked := {name: query[name] for name in names if query.get(name)}:
            passing = TicketFilter(asked, Ticket.objects.filter(status__in=Status.values)).qs
            if len(ids := list(passing.values_list("pk", flat=True)[: FEW + 1])) <= FEW:
                return tickets.filter(pk__in=ids)
    # A range of ids draws it away from the range of deadlines, to an index in the page's order.
    return tickets.filter(pk__gt=0) if query.get("due") else tickets
