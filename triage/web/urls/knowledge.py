from django.urls import path

from triage.web.views import knowledge

urlpatterns = [
    path("articles/<int:article_id>/", knowledge.article, name="article"),
    path("tickets/<int:ticket_id>/suggestions/", knowledge.suggestions, name="ticket-suggestions"),
]
