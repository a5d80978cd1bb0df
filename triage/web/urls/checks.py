from django.urls import path

from triage.web.views import checks

urlpatterns = [
    path("checks/prepare/", checks.prepare, name="prepare-checks"),
    path("tickets/<int:ticket_id>/check/", checks.check, name="ticket-check"),
]
