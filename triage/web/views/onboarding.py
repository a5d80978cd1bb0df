from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods

from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, Role
from triage.accounts.setup import create_first_admin, is_setup_token
from triage.errors import Conflict
from triage.web.access import PageRequest, admins_only
from triage.web.forms import FirstAdminForm

NEW_KEY = "new_key"


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/link_spent.html", status=404)
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    username, password = form.cleaned_data["username"], form.cleaned_data["password1"]
    try:
        admin = create_first_admin(token=token, username=username, password=password)
    except Conflict:
        return render(request, "accounts/link_spent.html", status=404)
    login(request, admin, backend="django.contrib.auth.backends.ModelBackend")
    return _welcome_with_new_key(request)


@never_cache
@require_http_methods(["GET", "POST"])
@admins_only
def welcome(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        return _welcome_with_new_key(request)
    context = {
        "key": request.session.pop(NEW_KEY, None),
        "endpoint": request.build_absolute_uri(reverse("api-ticket-list")),
    }
    return render(request, "welcome.html", context)


def _welcome_with_new_key(request: HttpRequest) -> HttpResponse:
    request.session[NEW_KEY] = issue_key(ApiKey(name="Getting started", role=Role.INTAKE))
    return redirect("welcome")


@require_GET
def download_progress(request: PageRequest) -> HttpResponse:
    return render(request, "download.html")
