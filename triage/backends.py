"""The backend that the settings name, made once in each process."""

import logging
import threading
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

import judgments

logger = logging.getLogger(__name__)

_preparing = threading.Lock()


@cache
def get_backend(*, tries: int = 3) -> judgments.Backend:
    if settings.BACKEND == "local":
        return get_local_backend()
    if settings.BACKEND == "systemone":
        return judgments.SystemOneBackend(
            base_url=settings.SYSTEMONE_BASE_URL,
            api_key=settings.SYSTEMONE_API_KEY,
            model=settings.SYSTEMONE_MODEL,
            tries=tries,
        )
    raise ImproperlyConfigured(f"TRIAGE_BACKEND is {settings.BACKEND!r}. Use local or systemone.")


@cache
def get_local_backend() -> judgments.LocalBackend:
    return judgments.LocalBackend(threads=settings.MODEL_THREADS)


def awaits_models() -> bool:
    return settings.BACKEND == "local" and not get_local_backend().is_prepared


def prepare_in_background() -> None:
    """Workers fetch the local models only when they judge with them. This is for other users."""
    if _preparing.acquire(blocking=False):
        threading.Thread(target=_prepare, name="prepare-models", daemon=True).start()


def _prepare() -> None:
    try:
        get_local_backend().prepare(lambda share: None)
    except judgments.JudgmentError as error:
        logger.warning("%s", error)
    finally:
        _preparing.release()
