"""The backend that answers on this machine's CPU, with no key and no network."""

from judgments.local.backend import LocalBackend
from judgments.local.models import DOWNLOAD_MEGABYTES, Model

__all__ = ["DOWNLOAD_MEGABYTES", "LocalBackend", "Model"]
