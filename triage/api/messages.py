from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from triage.api import schema
from triage.api.parsing import read_json, validated
from triage.api.serializers import BodyField, StrictSerializer, TextField
from triage.api.ticket_parts import TicketPartView
from triage.errors import Conflict
from triage.intake.follow_ups import accept_follow_up
from triage.tickets.models import Message


class MessageSerializer(serializers.Serializer[Message]):
    id = serializers.IntegerField()
    ticket = serializers.IntegerField(source="ticket_id")
    kind = serializers.ChoiceField(Message.Kind.values)
    external_id = serializers.CharField(allow_null=True)
    author = serializers.CharField(allow_blank=True)
    body = serializers.CharField()
    is_automatic = serializers.BooleanField(help_text="Such as a bounce.")
    created_at = serializers.DateTimeField()


class NewMessageSerializer(StrictSerializer):
    body = BodyField(trim_whitespace=False, help_text="At most 1 MB.")
    author = TextField(
        required=False,
        allow_null=True,
        allow_blank=True,
        max_length=1_000,
        help_text="By default, the ticket's requester.",
    )
    external_id = TextField(
        required=False,
        allow_null=True,
        allow_blank=True,
        max_length=255,
        help_text="Your own id. It makes sending a message again safe.",
    )


class MessagesView(TicketPartView):
    serializer_class = MessageSerializer

    @extend_schema(responses={200: MessageSerializer(many=True), **schema.errors(404)})
    def get(self, request: Request, id: int) -> Response:
        """The customer's follow-ups and the team's replies, oldest first."""
        return self.page_of(self.find_ticket(id).messages.all())

    @extend_schema(
        request=NewMessageSerializer,
        responses={
            201: MessageSerializer,
            200: MessageSerializer,
            **schema.errors(404, 409, 413, 415),
        },
    )
    def post(self, request: Request, id: int) -> Response:
        """Adds a customer's follow-up. The same external_id gives 200, or 409 with another body."""
        ticket, sent = self.find_ticket(id), validated(NewMessageSerializer, read_json(request))
        message, is_new = accept_follow_up(
            ticket=ticket,
            body=sent["body"],
            author=sent.get("author") or ticket.requester,
            external_id=sent.get("external_id") or "",
        )
        if message.body != sent["body"]:
            raise Conflict("A message with another body has this id.", field="external_id")
        return Response(MessageSerializer(message).data, status=201 if is_new else 200)
