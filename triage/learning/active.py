"""The backend that judges tickets now: the configured one, with what it has learned."""

from functools import lru_cache

from django.conf import settings

from judgments import Backend, LocalBackend
from triage.backends import get_backend, get_local_backend
from triage.learning.models import FittedModel, Learner


def active_backend() -> Backend:
    """Asks the database each time, so every process follows a change without a restart."""
    if settings.BACKEND != "local":
        # A job's row holds the retry time, so the backend itself tries once.
        return get_backend(tries=1)
    try:
        return taught_by(Learner.objects.get().active_id)
    except FittedModel.DoesNotExist:
        return taught_by(Learner.objects.get().active_id)  # It was replaced between the two reads.


@lru_cache(maxsize=2)
def taught_by(model_id: int | None) -> LocalBackend:
    """A model fitted with another encoder is of no use, and is passed over until the refit."""
    from judgments.learning import Learned  # Brings in scipy, which most processes never need.

    backend = get_local_backend()
    if model_id is None:
        return backend
    encoder, weights = FittedModel.objects.values_list("encoder", "weights").get(pk=model_id)
    if encoder != backend.encoder:
        return backend
    return backend.with_learned(Learned.from_bytes(bytes(weights)))
