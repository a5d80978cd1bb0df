"""Reads the body of a streamed response, within a time and a size."""

from time import monotonic

import httpx

from judgments.errors import InvalidAnswer


def read_before(deadline: float, response: httpx.Response, *, megabytes: int) -> bytes:
    """httpx times each read alone, which a server that drips bytes would never trip."""
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if monotonic() > deadline:
            raise httpx.ReadTimeout("The response took too long.")
        if len(content) > megabytes * 1024 * 1024:
            raise InvalidAnswer(f"The backend's response is larger than {megabytes} MB.")
    return bytes(content)
