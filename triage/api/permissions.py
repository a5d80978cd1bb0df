from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from triage.accounts.models import Role
from triage.api.authentication import key_of

if TYPE_CHECKING:
    from rest_framework.views import APIView  # Which imports this module, through the settings.


class UsesTheApi(BasePermission):
    """Every view's default, so a scraper's key is kept out of new ones too."""

    message = "A metrics key can only read /metrics."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return key_of(request).role != Role.METRICS


class ReadsMetrics(BasePermission):
    message = "Only a metrics key or an admin key can read the metrics."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return key_of(request).role in (Role.METRICS, Role.ADMIN)
