"""Every error under /api/v1/ has one shape: {"errors": [{"field", "message"}]}."""

import logging
import sys
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework.response import Response
from rest_framework.views import exception_handler

from triage.errors import Conflict, Forbidden, Refused
from triage.intake.submission import InvalidSubmission
from triage.outages import outage_behind
from triage.text import storable

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 5


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"errors": errors_in(error)}, status=status_of(error))
    if response := exception_handler(error, context):
        response.data = {"errors": _flatten(response.data)}
    return response


def status_of(refusal: Refused) -> int:
    return {Conflict: 409, Forbidden: 403}.get(type(refusal), 400)


def errors_in(refusal: Refused) -> list[dict[str, str | None]]:
    faults = refusal.faults if isinstance(refusal, InvalidSubmission) else [refusal]
    return [_error(fault.field, fault) for fault in faults]


def _flatten(detail: Any, field: str | None = None) -> list[dict[str, str | None]]:
    if isinstance(detail, dict):
        # Within a field, the keys are those of its parts, or the indexes of a list.
        return [error for key, part in detail.items() for error in _flatten(part, field or key)]
    if isinstance(detail, list):
        return [error for part in detail for error in _flatten(part, field)]
    return [_error(None if field in ("detail", "non_field_errors") else field, detail)]


def _error(field: str | None, message: object) -> dict[str, str | None]:
    return {"field": field and storable(field), "message": storable(str(message))}


@csrf_exempt
@login_not_required
def no_such_address(request: HttpRequest) -> JsonResponse:
    """Also stops Django's redirect to add a slash, which would turn a POST into a GET."""
    message = "There is no such address. Addresses end with a slash; /api/v1/docs/ lists them."
    return JsonResponse({"errors": [_error(None, message)]}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or middleware raised it."""
    if outage := outage_behind(sys.exception()):
        return _unavailable(request, outage)
    if not request.path.startswith("/api/"):
        return defaults.server_error(request)
    message = "The server failed, and its log says why. With an external_id it is safe to retry."
    return JsonResponse({"errors": [_error(None, message)]}, status=500)


def _unavailable(request: HttpRequest, outage: str) -> HttpResponse:
    logger.warning("%s A request was answered with 503.", outage)
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    if request.path.startswith(("/api/", "/v1/")):
        message = f"{outage} Try again shortly. With an external_id it is safe to retry."
        return JsonResponse({"errors": [_error(None, message)]}, status=503, headers=headers)
    # Without the request, whose user and session are in the database.
    page = render_to_string("503.html", {"outage": outage, "is_get": request.method == "GET"})
    return HttpResponse(page, status=503, headers=headers)
