from functools import cached_property
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.utils import Direction, extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from triage.accounts.models import Role, User
from triage.api.authentication import key_of
from triage.criteria.models import Department
from triage.errors import Refused
from triage.routing.queue.waiting import MAX_WAIT_SECONDS
from triage.text import storable
from triage.tickets.choices import PRIORITIES, Routing, Status
from triage.tickets.models import Judgment, Ticket
from triage.tickets.tagging import MAX_TAGS, tag_name
from triage.tickets.wire import ticket_on_wire


class JudgmentSerializer(serializers.Serializer[Judgment]):
    model = serializers.CharField()
    criteria_version = serializers.IntegerField()
    answers = serializers.DictField(help_text="Every criterion's answer, in the System One shape.")


class TicketSerializer(serializers.Serializer[Ticket]):
    # The fields describe, for the schema, what `ticket_on_wire` writes.
    id = serializers.IntegerField()
    url = serializers.URLField()
    external_id = serializers.CharField(allow_null=True)
    subject = serializers.CharField(allow_blank=True)
    body = serializers.CharField(allow_blank=True)
    requester = serializers.CharField(allow_blank=True)
    metadata = serializers.DictField()
    created_at = serializers.DateTimeField()
    status = serializers.ChoiceField(Status.values)
    routing = serializers.ChoiceField(Routing.values)
    review_reasons = serializers.ListField(child=serializers.CharField())
    department = serializers.CharField(allow_null=True)
    priority = serializers.ChoiceField(list(PRIORITIES))
    assignee = serializers.CharField(allow_null=True)
    due_at = serializers.DateTimeField(allow_null=True, help_text="Null while pending or spam.")
    resolved_at = serializers.DateTimeField(allow_null=True)
    snoozed_until = serializers.DateTimeField(allow_null=True)
    merged_into = serializers.IntegerField(allow_null=True)
    tags = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="Null for an intake key."
    )
    judgment = JudgmentSerializer(allow_null=True)

    def to_representation(self, instance: Ticket) -> dict[str, Any]:
        is_new = instance.pk in self.context.get("new_ids", ())
        shown = ticket_on_wire(instance, self._base_url, with_tags=self._is_team and not is_new)
        if not self._is_team:
            shown["review_reasons"] = _without_rule_names(instance.review_reasons)
        elif is_new:
            shown["tags"] = []  # Which spares a query for each.
        return shown

    @cached_property
    def _base_url(self) -> str:
        return str(self.context["request"].build_absolute_uri("/")).rstrip("/")

    @cached_property
    def _is_team(self) -> bool:
        """Tags and rules' names are the team's own words about a customer."""
        return key_of(self.context["request"]).role != Role.INTAKE


def _without_rule_names(reasons: list[str]) -> list[str]:
    plain = (
        "A rule asks for review." if each.startswith("The rule ") else each for each in reasons
    )
    return list(dict.fromkeys(plain))


class StrictSerializer(serializers.Serializer[Any]):
    # Refuses a field that it does not know, which would otherwise be lost without a word.

    unknown_field_hint = ""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := self.initial_data.keys() - self.fields.keys():
            message = f"Send only {', '.join(self.fields)}. {self.unknown_field_hint}"
            raise serializers.ValidationError({min(unknown): message.strip()})
        return attrs


class StrictShape(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = StrictSerializer
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Direction) -> dict[str, Any]:
        shape = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        return {**shape, "additionalProperties": False}


@extend_schema_field({"type": ["string", "number"]})
class TextField(serializers.CharField):
    """Reads text as a new ticket's is read: cleaned where DRF would refuse it, or from a number."""

    def run_validation(self, data: Any = empty) -> Any:
        # The schema's limit is on the text as sent, which cleaning can shorten.
        if isinstance(data, str) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_validation(storable(data) if isinstance(data, str) else data)


# Any character but NUL and those that Python strips, which are not quite those of a schema's `\s`.
_VISIBLE = r"[^\x00\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
SOME_TEXT = {"type": ["string", "number"], "pattern": _VISIBLE}


@extend_schema_field(SOME_TEXT)
class BodyField(TextField):
    """Text that may not be blank."""


class TagsField(serializers.ListField):
    child = serializers.CharField()

    def run_child_validation(self, data: list[Any]) -> list[str]:
        """Reads tags as pages do."""
        if len(data) > MAX_TAGS or not all(isinstance(name, str) for name in data):
            raise serializers.ValidationError(f"Send a list of at most {MAX_TAGS} strings.")
        try:
            return [tag_name(name) for name in data]
        except Refused as refusal:
            raise serializers.ValidationError(str(refusal)) from None


class TicketChangeSerializer(StrictSerializer):
    unknown_field_hint = "Post answers to labels/."

    status = serializers.ChoiceField(Status.values, required=False)
    priority = serializers.ChoiceField(list(PRIORITIES), required=False)
    assignee = serializers.CharField(allow_null=True, required=False, help_text="A username.")
    department = serializers.CharField(required=False, help_text="A key. Teaches nothing.")
    snoozed_until = serializers.DateTimeField(allow_null=True, required=False)
    tags = TagsField(required=False, help_text=f"Replaces its tags. At most {MAX_TAGS}.")

    def validate_department(self, key: str) -> Department:
        departments = {department.key: department for department in Department.objects.open()}
        if key not in departments:
            raise serializers.ValidationError(f"Use one of: {', '.join(departments)}.")
        return departments[key]

    def validate_assignee(self, username: str | None) -> User | None:
        user = User.objects.filter(username=username, is_active=True).first()
        if username and not user:
            raise serializers.ValidationError("There is no active user with this username.")
        return user


class WaitSerializer(serializers.Serializer[Any]):
    wait = serializers.FloatField(
        min_value=0,
        default=0,
        help_text=f"Seconds to hold the answer for the judgment. At most {MAX_WAIT_SECONDS} count.",
    )
