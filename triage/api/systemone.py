"""Serves the local backend over the System One protocol, whose errors have their own shape."""

import json
import logging
import uuid
from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from judgments import BackendUnavailable, InvalidRequest, Result, State
from judgments.questions import QuestionMap, describe_faults
from judgments.systemone import DEFAULT_MODEL, REQUEST_ID_HEADER
from triage.api.parsing import MEGABYTE, read_json
from triage.api.schema import QUESTIONS
from triage.backends import get_local_backend, prepare_in_background
from triage.text import MAX_JSON_DEPTH, storable_json

logger = logging.getLogger(__name__)

MAX_QUESTIONS = 100
RELEASE_DATE = "2027-01-01"
# The hosted service answers these faults with 400, and the rest with 422.
BAD_REQUEST_FAULTS = {"extra_forbidden", "union_tag_invalid", "too_long"}


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str = DEFAULT_MODEL
    state: State
    questions: QuestionMap = Field(max_length=MAX_QUESTIONS)


# Written out, because pydantic would describe a question's Python fields and not its wire shape.
_REQUEST = {
    "type": "object",
    "properties": {
        "model": {"type": "string", "default": DEFAULT_MODEL},
        "state": {"type": ["string", "object", "array", "null"]},
        "questions": QUESTIONS | {"maxProperties": MAX_QUESTIONS},
    },
    "required": ["state", "questions"],
    "additionalProperties": False,
    "example": {
        "state": "I was charged twice.",
        "questions": {
            "team": {"type": "choice", "criteria": {"billing": "Refunds", "sales": None}}
        },
    },
}


class Model(BaseModel):
    name: str
    description: str = "This server's local models."
    release_date: str = RELEASE_DATE


class Models(BaseModel):
    models: list[Model]


class ProtocolError(BaseModel):
    detail: str | list[dict[str, Any]]


def _errors(*statuses: int) -> dict[int, Any]:
    return dict.fromkeys((401, 429, *statuses), ProtocolError)


class _NotReady(APIException):
    status_code = 503
    default_detail = "The models are still downloading."
    wait = 5


class _ProtocolView(APIView):
    def get_exception_handler(self) -> Callable[..., Response | None]:
        return _handle_exception

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, REQUEST_ID_HEADER: uuid.uuid4().hex}


class SystemOneView(_ProtocolView):
    @extend_schema(
        tags=["systemone"],
        request={"application/json": _REQUEST},
        responses={200: Result, **_errors(400, 413, 415, 422, 503)},
    )
    def post(self, request: Request) -> Response:
        """Answers typed questions about a state with the local models. Nothing is stored."""
        try:
            asked = _Request.model_validate(storable_json(read_json(request, limit=2 * MEGABYTE)))
        except RecursionError:
            raise ParseError(f"The JSON is nested deeper than {MAX_JSON_DEPTH} levels.") from None
        if asked.model not in _model_names():
            raise ParseError(f"Unknown model. Use one of: {', '.join(_model_names())}.")
        backend = get_local_backend()
        if not backend.is_prepared:
            prepare_in_background()
            raise _NotReady
        try:
            return Response(backend.ask(asked.state, asked.questions).model_dump())
        except BackendUnavailable as error:  # Its words name the server's folders.
            logger.warning("%s", error)
            raise _NotReady("The models cannot be loaded. The server's log says why.") from None


class ModelsView(_ProtocolView):
    @extend_schema(tags=["systemone"], responses={200: Models, **_errors()})
    def get(self, request: Request) -> Response:
        """The model names that /v1/systemone accepts."""
        return Response(Models(models=[Model(name=name) for name in _model_names()]).model_dump())


def _model_names() -> list[str]:
    return [get_local_backend().model, DEFAULT_MODEL]


def _handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InvalidRequest):
        return Response({"detail": str(error)}, status=422)
    if not isinstance(error, ValidationError):
        return exception_handler(error, context)
    faults = json.loads(error.json(include_url=False, include_context=False, include_input=False))
    if any(fault["type"] in BAD_REQUEST_FAULTS for fault in faults):
        return Response({"detail": describe_faults(error)}, status=400)
    return Response({"detail": [f | {"loc": ["body", *f["loc"]]} for f in faults]}, status=422)
