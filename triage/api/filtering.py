from typing import Any

from django.db import connection
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.exceptions import ValidationError

from triage.accounts.models import Role
from triage.api.authentication import key_of
from triage.errors import Forbidden, Refused
from triage.tickets.choices import Status


class TicketFiltering(DjangoFilterBackend):
    def filter_queryset(self, request: Any, queryset: Any, view: Any) -> Any:
        query = request.query_params
        if key_of(request).role == Role.INTAKE and query.get("tag"):
            raise Forbidden("An intake key cannot see tags.", field="tag")
        # The filter would take any other word to mean every ticket.
        if query.get("snoozed", "").lower() not in ("", "true", "false", "1", "0"):
            raise Refused("Use true or false.", field="snoozed")
        filters = view.filterset_class(query, queryset, request=request)
        if not filters.is_valid():
            # django-filter's own translation takes a % in the caller's text for a placeholder.
            raise ValidationError(filters.errors)
        if connection.vendor == "postgresql":
            # The indexes start with the status. SQLite would use them even where most tickets pass.
            return filters.qs.filter(status__in=Status.values)
        return filters.qs
