from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends its caller to X-Forwarded-For. What comes before, the client wrote."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    if 0 < settings.PROXIES <= len(forwarded) and (address := _parse(forwarded[-settings.PROXIES])):
        return address
    return _parse(request.META.get("REMOTE_ADDR", ""))


def _parse(entry: str) -> str | None:
    """Some proxies add the port, which would make each connection a new client."""
    host = entry.strip()
    if host.startswith("[") or host.count(":") == 1:
        host = host.removeprefix("[").partition("]" if "]" in host else ":")[0]
    try:
        return str(ip_address(host.partition("%")[0]))
    except ValueError:
        return None
