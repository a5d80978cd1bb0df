"""Why a chat model gave no answer, in words for the agent who is waiting for one."""

import httpx

from judgments import BackendUnavailable
from judgments.systemone.failures import failure_for
from triage.text import storable


class ChatError(Exception):
    """The message may quote the server, which may quote the ticket. Never log it."""


class PassingError(ChatError):
    def __init__(self, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ToolsRefused(ChatError):
    """The server or its model takes no tools."""


class LimitRefused(ChatError):
    """The model knows `max_tokens` by its newer name only."""


def refusal_in(response: httpx.Response, content: bytes, api_key: str) -> ChatError:
    status = response.status_code
    failure = failure_for(status, response.headers, content, api_key)
    said = f" It said: “{storable(failure.detail)}”" if failure.detail else ""
    if status in (401, 403):  # The server's words would show a part of the key.
        return ChatError(f"The chat model refused the API key (HTTP {status}). Tell an admin.")
    if "max_completion_tokens" in failure.detail:
        return LimitRefused(f"The chat model refused the limit on its answer.{said}")
    # llama.cpp says so with a 500, Ollama and vLLM with a 400, and OpenRouter with a 404.
    if status in (400, 404, 422, 500, 501) and "tool" in failure.detail.lower():
        return ToolsRefused(f"The chat model takes no tools (HTTP {status}).{said}")
    message = f"{_cause(status)} (HTTP {status}).{said}"
    if isinstance(failure, BackendUnavailable):
        return PassingError(message, retry_after=failure.retry_after)
    return ChatError(message)


def _cause(status: int) -> str:
    if status < 400 or status in (404, 405):
        return "There is no such chat model at the address that an admin set"
    if status == 402:
        return "The chat model's credit is used up"
    if status == 429:
        return "The chat model's rate limit was reached"
    if status == 408 or status >= 500:
        return "The chat model is failing or overloaded"
    return "The chat model rejected the request"
