"""A new ticket as it arrives, by any way in: cleaned, and checked against the limits."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from judgments.tickets import ticket_state
from triage.errors import Refused
from triage.text import storable, storable_json, text_digest

MAX_BODY_BYTES = 1024 * 1024
MAX_METADATA_BYTES = 64 * 1024
MAX_METADATA_DEPTH = 20


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | None):
        raise ValueError("This must be text.")
    return "" if value is None else storable(str(value))


def _line(value: object) -> str:
    return _text(value).strip()


def _body(value: object) -> str:
    body = _text(value)
    if len(body.encode()) > MAX_BODY_BYTES:
        raise ValueError("The body is over the limit of 1 MB.")
    return body


def _metadata(value: object) -> object:
    if not isinstance(value, dict | None):
        raise ValueError("Metadata must be an object.")
    if _is_deeper(value, MAX_METADATA_DEPTH):
        raise ValueError(
            f"Metadata is nested deeper than the limit of {MAX_METADATA_DEPTH} levels."
        )
    try:
        compact = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError:
        raise ValueError("Metadata has NaN or a number too large. Write it as text.") from None
    if len(compact.encode(errors="replace")) > MAX_METADATA_BYTES:
        raise ValueError("Metadata is over the limit of 64 KB.")
    return storable_json(value or {})


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)


class Submission(BaseModel):
    """A new ticket. One of `subject` and `body` is enough."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    subject: Annotated[str, Field(max_length=10_000), BeforeValidator(_line)] = ""
    body: Annotated[str, BeforeValidator(_body)] = ""
    requester: Annotated[str, Field(max_length=1_000), BeforeValidator(_line)] = ""
    external_id: Annotated[str, Field(max_length=255), BeforeValidator(_line)] = ""
    metadata: Annotated[dict[str, Any], BeforeValidator(_metadata)] = {}

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.subject or self.body.strip()):
            raise ValueError("A ticket needs some text in its subject or its body.")
        return self

    @cached_property
    def text_digest(self) -> str:
        return text_digest(ticket_state(self.subject, self.body))

    def fingerprint(self) -> str:
        content = [self.subject, self.body, self.requester, self.metadata]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class FlawedSubmission(Submission):
    """One that only a person can make sense of. It goes to review unjudged, and needs no text."""

    problem: Annotated[str, Field(min_length=1)]

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        return self


class InvalidSubmission(Refused):
    def __init__(self, faults: list[Refused]) -> None:
        super().__init__(" ".join(map(str, faults)))
        self.faults = faults


def read_submission(data: object) -> Submission:
    if not isinstance(data, dict):
        raise InvalidSubmission([Refused("A ticket must be a JSON object.")])
    try:
        return Submission.model_validate({storable(key): value for key, value in data.items()})
    except ValidationError as error:
        raise InvalidSubmission([_fault(fault) for fault in error.errors()[:20]]) from None


def _fault(fault: ErrorDetails) -> Refused:
    field = str(fault["loc"][0]) if fault["loc"] else None
    match fault["type"]:
        case "extra_forbidden":
            message = "Tickets have no such field. Put your own data in metadata."
        case "string_too_long":
            message = f"The {field} is over the limit of {fault['ctx']['max_length']:,} characters."
        case _:
            message = fault["msg"].removeprefix("Value error, ")
    return Refused(message, field=field)
