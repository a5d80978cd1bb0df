"""Turns an error response into one of our exceptions."""

import json
import math
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from judgments.errors import AccessDenied, BackendUnavailable, InvalidRequest, JudgmentError
from judgments.systemone.responses import REQUEST_ID_HEADER

MAX_DETAIL_LENGTH = 300


def failure_for(
    status: int, headers: Mapping[str, str], content: bytes, api_key: str
) -> JudgmentError:
    kind, cause = _classify(status)
    detail = _server_words(content)
    if api_key:
        detail = detail.replace(api_key, "[key]")
    return kind(
        f"{cause} (HTTP {status}).",
        detail=detail[:MAX_DETAIL_LENGTH],
        status=status,
        request_id=headers.get(REQUEST_ID_HEADER),
        retry_after=retry_after(headers),
    )


def _classify(status: int) -> tuple[type[JudgmentError], str]:
    match status:
        case 401 | 403:
            return AccessDenied, "The backend refused the API key"
        case 402:
            return AccessDenied, "The backend's credit is used up"
        case 404 | 405 | 301 | 302 | 303 | 307 | 308:
            return AccessDenied, "There is no System One service at the backend's address"
        case 429:
            return BackendUnavailable, "The backend's rate limit was reached"
        case 413:
            return InvalidRequest, "The request is too large for the backend"
        case _ if status == 408 or status >= 500:
            return BackendUnavailable, "The backend is failing or overloaded"
        case _:
            return InvalidRequest, "The backend rejected the model, the questions or the text"


def _server_words(content: bytes) -> str:
    try:
        return _words_in(json.loads(content))
    except (ValueError, RecursionError):
        return ""


def _words_in(body: Any) -> str:
    match body:
        case str():
            return body
        case list():
            return "; ".join(map(_words_in, body))
        case {"loc": list(place), "msg": message}:
            return f"{'.'.join(map(str, place))}: {message}"
        case {"detail": part} | {"error": part} | {"message": str(part)} | {"error_type": part}:
            return _words_in(part)
        case _:
            return ""


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that the server asks for, in seconds."""
    if (milliseconds := _number(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    value = headers.get("retry-after", "")
    if (date := parsedate_tz(value)) and date[0] <= 9999:
        return max(0.0, mktime_tz(date) - time.time())
    return _number(value)


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None
