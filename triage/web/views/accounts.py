from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView, redirect_to_login
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy

from triage.accounts.setup import needs_admin

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html", extra_context={"needs_admin": needs_admin}
)


class ChangePassword(SuccessMessageMixin[PasswordChangeForm], PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("dashboard")
    success_message = "Your password was changed."


@login_not_required
def turn_away_from_admin(request: HttpRequest) -> HttpResponse:
    """Stands in for the sign-in page of Django's admin, so that there is only one."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))
    if not request.user.is_staff:
        raise PermissionDenied("This page is for admins.")
    return redirect("admin:index")
