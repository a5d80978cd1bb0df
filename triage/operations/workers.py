"""Signs of life: in the database for the whole installation, and in a file for each container."""

from datetime import datetime
from typing import Any

from celery.signals import after_task_publish, beat_init, celeryd_init, heartbeat_sent
from django.conf import settings
from django.utils import timezone

from triage.operations.models import CheckIn


def record_check_in() -> None:
    if not CheckIn.objects.update(at=timezone.now()):
        CheckIn.objects.get_or_create(pk=1, defaults={"at": timezone.now()})


def last_check_in() -> datetime | None:
    return CheckIn.objects.values_list("at", flat=True).first()


@celeryd_init.connect
def _show_that_the_worker_lives(**_: object) -> None:
    _touch_on(heartbeat_sent, "worker.alive")


@beat_init.connect
def _show_that_beat_lives(**_: object) -> None:
    _touch_on(after_task_publish, "beat.alive")


def _touch_on(signal: Any, name: str) -> None:
    """The health checks of docker-compose.yml read the file's age, which needs no Python."""
    signal.connect(lambda **_: (settings.DATA_DIR / name).touch(), weak=False)
