from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from triage.routing.sweeping import show_overdue

Handler = Callable[[HttpRequest], HttpResponse]

PROBES = ("/healthz", "/readyz")


def show_overdue_tickets(get_response: Handler) -> Handler:
    """With every worker dead nothing sweeps, so reading does."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and request.path not in PROBES:
            show_overdue()
        return get_response(request)

    return middleware


def leave_page_when_signed_out(get_response: Handler) -> Handler:
    """Otherwise htmx would follow the redirect, and put the sign-in page inside this one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "HX-Request" in request.headers and response.get("Location", "").startswith(
            reverse("sign-in")
        ):
            return HttpResponseClientRefresh()
        return response

    return middleware
