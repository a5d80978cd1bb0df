"""Shapes that appear only in the OpenAPI document."""

from typing import Any

from drf_spectacular.utils import Direction, OpenApiExample
from rest_framework import serializers

from judgments.questions import MAX_LEVELS, MAX_OPTIONS
from triage.api.serializers import (
    SOME_TEXT,
    StrictSerializer,
    StrictShape,
    TextField,
    TicketSerializer,
)


class NewTicketSerializer(StrictSerializer):
    """One of `subject` and `body` is enough."""

    subject = TextField(required=False, allow_null=True, max_length=10_000)
    body = TextField(required=False, allow_null=True, help_text="At most 1 MB.")
    requester = TextField(required=False, allow_null=True, max_length=1_000)
    external_id = TextField(
        required=False,
        allow_null=True,
        max_length=255,
        help_text="Your own id. It makes sending a ticket again safe.",
    )
    metadata = serializers.DictField(
        required=False, allow_null=True, help_text="At most 64 KB and 20 levels."
    )


class NewTicketShape(StrictShape):  # type: ignore[no-untyped-call]
    target_class = NewTicketSerializer
    priority = 1

    def map_serializer(self, auto_schema: Any, direction: Direction) -> dict[str, Any]:
        either = [
            {"required": [name], "properties": {name: SOME_TEXT}} for name in ("subject", "body")
        ]
        return {**super().map_serializer(auto_schema, direction), "anyOf": either}


class FaultSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class ErrorsSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        # Declared here because a serializer has an `errors` attribute of its own.
        return {"errors": FaultSerializer(many=True)}


class NewTicketsSerializer(serializers.Serializer[Any]):
    tickets = serializers.ListField(child=NewTicketSerializer(), max_length=1000)


class BulkResultSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            "status": serializers.IntegerField(help_text="As if the ticket had been sent alone."),
            "ticket": TicketSerializer(required=False),
            "errors": FaultSerializer(many=True, required=False),
        }


class BulkResultsSerializer(serializers.Serializer[Any]):
    results = BulkResultSerializer(many=True)


def _question(kind: str, criteria: dict[str, Any], *required: str) -> dict[str, Any]:
    return {
        "type": "object",
        "title": kind.capitalize(),
        "properties": {"type": {"const": kind}, "instructions": _ANY_WORDING, "criteria": criteria},
        "required": ["type", *required],
        "additionalProperties": False,
    }


_WORDING = {"type": ["string", "object", "array"]}
_ANY_WORDING = {"type": ["string", "object", "array", "null"]}
_SIDES = {"type": ["object", "null"], "properties": {"true": _ANY_WORDING, "false": _ANY_WORDING}}
_OPTIONS = {
    "type": "object",
    "additionalProperties": _ANY_WORDING,
    "minProperties": 1,
    "maxProperties": MAX_OPTIONS,
}
_LEVELS = {"type": "array", "items": _WORDING, "minItems": 1, "maxItems": MAX_LEVELS}
QUESTIONS = {
    "type": "object",
    "minProperties": 1,
    "additionalProperties": {
        "oneOf": [
            _question("noul", _SIDES),
            _question("choice", _OPTIONS, "criteria"),
            _question("score", _LEVELS, "criteria"),
        ]
    },
}
ID = {"type": "integer", "minimum": 1, "maximum": 2**63 - 1}
ANSWERS = {
    "application/json": {
        "type": "object",
        "minProperties": 1,
        "additionalProperties": {"type": ["string", "boolean", "integer"]},
        "example": {"department": "sales", "is_urgent": False},
    }
}
NEW_TICKET_EXAMPLE = OpenApiExample(
    "A ticket",
    {"subject": "Charged twice", "body": "My card was charged twice for March."},
    request_only=True,
)


def errors(*statuses: int) -> dict[int, Any]:
    return dict.fromkeys((400, 401, 429, *statuses), ErrorsSerializer)
