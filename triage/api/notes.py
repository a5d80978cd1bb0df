from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from triage.accounts.models import Role
from triage.api import schema
from triage.api.authentication import key_of
from triage.api.parsing import read_json, validated
from triage.api.serializers import BodyField, StrictSerializer
from triage.api.ticket_parts import TicketPartView
from triage.errors import Forbidden
from triage.routing.actions.annotating import MAX_NOTE_LENGTH, add_note
from triage.tickets.models import Note


class NoteSerializer(serializers.Serializer[Note]):
    id = serializers.IntegerField()
    author = serializers.CharField()
    body = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewNoteSerializer(StrictSerializer):
    body = BodyField(max_length=MAX_NOTE_LENGTH)


class NotesView(TicketPartView):
    serializer_class = NoteSerializer

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if key_of(request).role == Role.INTAKE:
            raise Forbidden("Notes are internal, so an intake key can neither read nor add them.")

    @extend_schema(responses={200: NoteSerializer(many=True), **schema.errors(403, 404)})
    def get(self, request: Request, id: int) -> Response:
        """What colleagues have noted on a ticket, oldest first. Not for an intake key."""
        return self.page_of(self.find_ticket(id).notes.all())

    @extend_schema(
        request=NewNoteSerializer,
        responses={201: NoteSerializer, **schema.errors(403, 404, 413, 415)},
    )
    def post(self, request: Request, id: int) -> Response:
        """Adds a note under the key's name. Not for an intake key."""
        ticket, sent = self.find_ticket(id), validated(NewNoteSerializer, read_json(request))
        note = add_note(ticket=ticket, body=sent["body"], by=key_of(request))
        return Response(NoteSerializer(note).data, status=201)
