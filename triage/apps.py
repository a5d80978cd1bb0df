import logging

from django.apps import AppConfig
from django.core.checks import register

from triage.checks import check_backend, check_public_url, check_secret_key
from triage.logs import log_thread_errors


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        register(check_backend)
        register(check_public_url)
        register(check_secret_key)
        logging.captureWarnings(True)
        log_thread_errors()
