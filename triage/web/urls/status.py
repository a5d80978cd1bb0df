from django.urls import path

from triage.web.views import status

urlpatterns = [path("status/", status.status, name="status")]
