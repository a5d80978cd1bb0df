from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

handler500 = "triage.api.errors.server_error"

urlpatterns = [
    path("", include("triage.web.urls")),
    path("", include("triage.api.urls")),
    path("admin/login/", RedirectView.as_view(pattern_name="dashboard")),
    path("admin/", admin.site.urls),
]
