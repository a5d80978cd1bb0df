"""Sends one request for a chat completion, within a time limit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import httpx

from judgments import InvalidAnswer
from judgments.systemone.bodies import read_before
from triage.assist.drafts.chat.completions import ChatMessage, Completion, read_completion
from triage.assist.drafts.chat.failures import ChatError, LimitRefused, PassingError, refusal_in

MAX_RESPONSE_MB = 1
SECONDS_TO_CONNECT = 10


@dataclass(kw_only=True)
class ChatClient:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    timeout: float = 60
    max_tokens: int = 2000
    _name_of_limit: str = field(default="max_tokens", init=False)

    def complete(
        self, messages: Sequence[ChatMessage], tools: Sequence[dict[str, Any]] = ()
    ) -> Completion:
        request = {"model": self.model, "messages": messages} | ({"tools": tools} if tools else {})
        try:
            return self._post(request)
        except LimitRefused:
            self._name_of_limit = "max_completion_tokens"
            return self._post(request)

    def _post(self, request: dict[str, Any]) -> Completion:
        deadline = monotonic() + self.timeout
        # httpx's own errors can quote a header, so they are neither repeated nor chained.
        try:
            with httpx.stream(
                "POST",
                completions_url(self.base_url),
                json=request | {self._name_of_limit: self.max_tokens, "stream": False},
                headers=self._headers(),
                timeout=httpx.Timeout(self.timeout, connect=min(self.timeout, SECONDS_TO_CONNECT)),
            ) as response:
                content = read_before(deadline, response, megabytes=MAX_RESPONSE_MB)
        except InvalidAnswer:
            too_large = f"The chat model's response is larger than {MAX_RESPONSE_MB} MB."
            raise ChatError(too_large) from None
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise ChatError(f"The chat model did not answer within {self.timeout:g} s.") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise ChatError("The chat model's address is not an http or https URL.") from None
        except httpx.RequestError as error:
            cause = type(error).__name__
            raise PassingError(f"The chat model could not be reached ({cause}).") from None
        if not response.is_success:
            raise refusal_in(response, content, self.api_key)
        return read_completion(content)

    def _headers(self) -> dict[str, str]:
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            raise ChatError("The chat model's API key has a character that no key has.")
        return {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}


def completions_url(base_url: str) -> httpx.URL:
    """A base that names no version gets /v1. The whole address is taken as it is."""
    url = httpx.URL(base_url)
    path = url.path.rstrip("/")
    if not path.endswith("/chat/completions"):
        path += "/chat/completions" if re.search(r"/v\d", path) else "/v1/chat/completions"
    return url.copy_with(path=path)
