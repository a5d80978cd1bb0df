from django.apps import AppConfig
from django.core.checks import register

from triage.checks import check_backend, check_public_url


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        register(check_backend)
        register(check_public_url)
