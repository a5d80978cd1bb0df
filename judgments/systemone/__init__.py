"""A client for services that speak the System One protocol."""

from judgments.systemone.client import DEFAULT_BASE_URL, DEFAULT_MODEL, SystemOneBackend
from judgments.systemone.responses import REQUEST_ID_HEADER

__all__ = ["DEFAULT_BASE_URL", "DEFAULT_MODEL", "REQUEST_ID_HEADER", "SystemOneBackend"]
