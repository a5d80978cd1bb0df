from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from triage.api import errors, health, systemone
from triage.api.criteria import CriteriaView
from triage.api.departments import DepartmentsView
from triage.api.document import Document
from triage.api.erasures import ErasuresView
from triage.api.mail import MailView
from triage.api.messages import MessagesView
from triage.api.notes import NotesView
from triage.api.similar import SimilarTicketsView
from triage.api.tickets import TicketViewSet

router = SimpleRouter()
router.register("tickets", TicketViewSet, basename="api-ticket")

document = SpectacularJSONAPIView.as_view(generator_class=Document)
docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_docs.html")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("api/v1/tickets/<int:id>/similar/", SimilarTicketsView.as_view()),
    path("api/v1/tickets/<int:id>/messages/", MessagesView.as_view()),
    path("api/v1/tickets/<int:id>/notes/", NotesView.as_view()),
    path("api/v1/departments/", DepartmentsView.as_view()),
    path("api/v1/criteria/", CriteriaView.as_view()),
    path("api/v1/mail/", MailView.as_view()),
    path("api/v1/erasures/", ErasuresView.as_view()),
    path("api/v1/schema/", document, name="api-schema"),
    path("api/v1/docs/", docs, name="api-docs"),
    re_path(r"^api/", errors.no_such_address),
    path("v1/systemone", systemone.SystemOneView.as_view()),
    path("v1/models", systemone.ModelsView.as_view()),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", health.MetricsView.as_view()),
]
