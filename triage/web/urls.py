from django.contrib.auth.views import LogoutView
from django.urls import path

from triage.web.views import (
    accounts,
    criteria,
    dashboard,
    onboarding,
    queues,
    review,
    tickets,
    trying,
)

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("samples/remove/", dashboard.remove_sample_tickets, name="remove-samples"),
    path("tickets/", queues.queue, name="queue"),
    path("tickets/new/", tickets.new_ticket, name="new-ticket"),
    path("tickets/<int:ticket_id>/", tickets.ticket_page, name="ticket"),
    path("tickets/<int:ticket_id>/act/", tickets.act, name="ticket-act"),
    path("tickets/<int:ticket_id>/judged/", tickets.until_judged, name="ticket-judged"),
    path("review/", review.review, name="review"),
    path("review/undo/", review.undo, name="review-undo"),
    path("review/<int:ticket_id>/", review.answer, name="review-answer"),
    path("review/<int:ticket_id>/skip/", review.skip, name="review-skip"),
    path("review/<int:ticket_id>/hold/", review.keep_holding, name="review-hold"),
    path("criteria/", criteria.editor, name="criteria"),
    path("criteria/try/", trying.try_draft, name="try-draft"),
    path("criteria/discard/", criteria.discard, name="discard"),
    path("criteria/publish/", criteria.publish_page, name="publish"),
    path("welcome/", onboarding.welcome, name="welcome"),
    path("welcome/try/", trying.try_published, name="try-published"),
    path("download/", onboarding.download_progress, name="download"),
    path("setup/<str:token>/", onboarding.setup, name="setup"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("admin/login/", accounts.turn_away_from_admin),
]
