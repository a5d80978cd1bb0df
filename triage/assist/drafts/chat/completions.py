"""Reads a chat completion, as the protocol has it and as real servers bend it."""

import json
import re
from dataclasses import dataclass
from typing import Any

from django.utils.crypto import get_random_string
from pydantic import BaseModel, Field

from triage.assist.drafts.chat.failures import ChatError
from triage.text import storable_json

ChatMessage = dict[str, Any]

# The opening tag may have been in the prompt's template, and the closing one may be cut off.
_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.S)
_ID_LENGTH = 9  # Mistral's templates take no other.


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Completion:
    text: str
    calls: list[ToolCall]
    is_cut_off: bool
    tokens_in: int | None
    tokens_out: int | None
    message: ChatMessage
    """What goes back to the model, before the results of its calls."""


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function = _Function()
    extra_content: Any = None


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: dict[str, Any] | None = None


def read_completion(content: bytes) -> Completion:
    try:
        response = _Response.model_validate(storable_json(json.loads(content)))
    except (ValueError, RecursionError):
        raise ChatError("The chat model's response is not a chat completion.") from None
    choice, usage = response.choices[0], response.usage or {}
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise ChatError("The chat model declined to write this reply.")
    text, sent = _text_of(choice.message), choice.message.tool_calls or []
    calls = _read_calls(sent)
    return Completion(
        text=text,
        calls=calls,
        is_cut_off=choice.finish_reason == "length",
        tokens_in=_count(usage.get("prompt_tokens")),
        tokens_out=_count(usage.get("completion_tokens")),
        message={"role": "assistant", "content": text, "tool_calls": [*map(_echo, calls, sent)]},
    )


def _text_of(message: _Message) -> str:
    content = message.content or ""
    if isinstance(content, list):
        content = "".join(str(part.get("text") or "") for part in content if _is_text(part))
    return _REASONING.sub("", content).strip()


def _is_text(part: dict[str, Any]) -> bool:
    return part.get("type") == "text"


def _read_calls(sent: list[_Call]) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    for call in sent:
        key = (
            str(call.id) if call.id and str(call.id) not in calls else get_random_string(_ID_LENGTH)
        )
        arguments = call.function.arguments or {}
        as_text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls[key] = ToolCall(key, call.function.name or "unnamed", as_text)
    return list(calls.values())


def _echo(call: ToolCall, sent: _Call) -> dict[str, Any]:
    # Servers parse the history's arguments, and fail on those that their own model got wrong.
    function = {"name": call.name, "arguments": call.arguments if _is_object(call) else "{}"}
    # Gemini signs its calls here, and wants the signature back.
    extra = {"extra_content": sent.extra_content} if sent.extra_content else {}
    return {"id": call.id, "type": "function", "function": function, **extra}


def _is_object(call: ToolCall) -> bool:
    try:
        return isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        return False


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 10**9 else None
