from django.urls import path

from triage.web.views import checks

urlpatterns = [path("tickets/<int:ticket_id>/check/", checks.check, name="ticket-check")]
