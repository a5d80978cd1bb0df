import os
from typing import Any

from celery import Celery, Task
from celery.signals import beat_init, celeryd_init, setup_logging, task_prerun
from django.db import close_old_connections

from triage.checks import exit_on_errors
from triage.outages import postponed_by_outage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")


class RepeatedTask(Task):  # type: ignore[type-arg]
    """Every task is sent again within moments, so none needs a retry of its own."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        with postponed_by_outage(self.name):
            super().__call__(*args, **kwargs)


app = Celery("triage", task_cls=RepeatedTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@task_prerun.connect
def check_connection(**_: object) -> None:
    """As Django does before a request, so that a worker outlives a restart of the database."""
    close_old_connections()


@beat_init.connect
@celeryd_init.connect
def _check_settings(**_: object) -> None:
    exit_on_errors()


@setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery sets up handlers of its own unless this signal has a receiver."""
