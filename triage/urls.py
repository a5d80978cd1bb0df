from django.contrib import admin
from django.urls import include, path

handler500 = "triage.api.errors.server_error"

urlpatterns = [
    path("", include("triage.api.urls")),
    path("", include("triage.web.urls")),
    path("admin/", admin.site.urls),
]
