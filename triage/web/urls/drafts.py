from django.urls import path

from triage.web.views import drafts

urlpatterns = [
    path("tickets/<int:ticket_id>/draft/", drafts.progress, name="ticket-draft"),
    path("tickets/<int:ticket_id>/draft/ask/", drafts.ask, name="ticket-draft-ask"),
    path("tickets/<int:ticket_id>/draft/stop/", drafts.stop, name="ticket-draft-stop"),
    path("tickets/<int:ticket_id>/draft/clear/", drafts.clear, name="ticket-draft-clear"),
]
