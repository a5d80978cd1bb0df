import os

from celery import Celery
from celery.signals import setup_logging, task_prerun
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")

app = Celery("triage")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@task_prerun.connect
def check_connection(**_: object) -> None:
    """As Django does before a request, so that a worker outlives a restart of the database."""
    close_old_connections()


@setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery sets up handlers of its own unless this signal has a receiver."""
