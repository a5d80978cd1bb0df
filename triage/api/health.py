from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from triage.api.permissions import ReadsMetrics
from triage.operations.figures import Figures
from triage.operations.metrics import exposition
from triage.operations.readiness import why_not_ready


@login_not_required
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "alive"})


@login_not_required
def ready(request: HttpRequest) -> JsonResponse:
    cause = why_not_ready(Figures())
    return JsonResponse({"status": cause or "ready"}, status=503 if cause else 200)


class MetricsView(APIView):
    permission_classes = [ReadsMetrics]

    def perform_content_negotiation(
        self, request: Request, force: bool = False
    ) -> tuple[JSONRenderer, str]:
        """Only errors are JSON, so a scraper that does not accept it must not get a 406."""
        return JSONRenderer(), JSONRenderer.media_type

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
