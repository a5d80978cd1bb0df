import logging

from django.apps import AppConfig
from django.core.checks import register
from django.db.backends.signals import connection_created

from triage.checks import check_backend, check_public_url, check_secret_key
from triage.connections import turn_off_jit
from triage.logs import log_thread_errors


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        register(check_backend)
        register(check_public_url)
        register(check_secret_key)
        connection_created.connect(turn_off_jit)
        logging.captureWarnings(True)
        log_thread_errors()
