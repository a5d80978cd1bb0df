"""Sends the request, within a time limit, and tries again where that may help."""

import json
import logging
from time import monotonic, sleep
from typing import Self

import httpx

from judgments.answers import Result
from judgments.backend import State, check_request
from judgments.errors import AccessDenied, BackendUnavailable
from judgments.questions import Questions, dump_questions
from judgments.systemone.bodies import read_before
from judgments.systemone.failures import failure_for
from judgments.systemone.responses import read_result

DEFAULT_BASE_URL = "https://api.typesafe.ai"
DEFAULT_MODEL = "jev-latest"
FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
MAX_RESPONSE_MB = 8

logger = logging.getLogger("judgments.systemone")


class SystemOneBackend:
    """`timeout` is in seconds for each try. Name a version as `model` to pin it."""

    def __init__(
        self,
        *,
        base_url: str = DEFAULT_BASE_URL,
        api_key: str = "",
        model: str = DEFAULT_MODEL,
        timeout: float = 10.0,
        tries: int = 3,
    ) -> None:
        self.model = model
        self._url = f"{base_url.strip().rstrip('/')}/v1/systemone"
        self._api_key = api_key.strip()
        self._timeout = timeout
        self._tries = tries
        # Threads share the client, and each call in flight needs a connection to keep.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self._client = httpx.Client(timeout=timeout, limits=limits)

    def ask(self, state: State, questions: Questions) -> Result:
        check_request(state, questions)
        request = {
            "model": self.model,
            "state": "" if state is None else state,
            "questions": dump_questions(questions),
        }
        body = json.dumps(request).encode()
        for failed in range(self._tries - 1):
            try:
                return self._try(body, questions)
            except BackendUnavailable as error:
                wait = FIRST_WAIT * 2**failed if error.retry_after is None else error.retry_after
                if wait > LONGEST_WAIT:
                    raise
                logger.info("%s Trying again in %.1f s.", error, wait)
                sleep(wait)
        return self._try(body, questions)

    def close(self) -> None:
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _try(self, body: bytes, questions: Questions) -> Result:
        deadline = monotonic() + self._timeout
        # httpx's own errors can quote a header, so they are neither repeated nor chained.
        try:
            with self._client.stream(
                "POST", self._url, content=body, headers=self._headers()
            ) as response:
                content = read_before(deadline, response, megabytes=MAX_RESPONSE_MB)
        except httpx.TimeoutException:
            raise BackendUnavailable(
                f"The backend did not answer within {self._timeout:g} s."
            ) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise AccessDenied("The backend's address is not an http or https URL.") from None
        except httpx.RequestError as error:
            raise BackendUnavailable(
                f"The backend could not be reached ({type(error).__name__})."
            ) from None
        if not response.is_success:
            raise failure_for(response.status_code, response.headers, content, self._api_key)
        return read_result(questions, response.headers, content)

    def _headers(self) -> dict[str, str]:
        if not (self._api_key.isascii() and self._api_key.isprintable()):
            raise AccessDenied("The API key has a character that no key has. Copy it again.")
        authorization = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        return {"Content-Type": "application/json", **authorization}
