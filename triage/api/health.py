from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from triage.backends import awaits_models
from triage.criteria.models import CriteriaVersion
from triage.learning.schedule import awaits_first_fit


@login_not_required
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "alive"})


@login_not_required
def ready(request: HttpRequest) -> JsonResponse:
    try:
        CriteriaVersion.objects.latest()
    except (DatabaseError, CriteriaVersion.DoesNotExist):
        return JsonResponse({"status": "the database is not ready"}, status=503)
    if awaits_models():
        return JsonResponse({"status": "the models are not downloaded yet"}, status=503)
    if awaits_first_fit():
        return JsonResponse({"status": "the examples are not learned yet"}, status=503)
    return JsonResponse({"status": "ready"})
