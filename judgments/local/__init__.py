"""The backend that answers on this machine's CPU, with no key and no network."""

from judgments.local.backend import LocalBackend
from judgments.local.models import DOWNLOAD_MEGABYTES, Encoder, Model

__all__ = ["DOWNLOAD_MEGABYTES", "Encoder", "LocalBackend", "Model"]
