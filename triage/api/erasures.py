from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from triage.accounts.models import Role
from triage.api import schema
from triage.api.authentication import key_of
from triage.api.parsing import read_json, validated
from triage.api.serializers import StrictSerializer
from triage.errors import Forbidden
from triage.operations.erasure.finding import MAX_LENGTH
from triage.operations.erasure.requesters import erase_requester, preview_erasure


class NewErasureSerializer(StrictSerializer):
    requester = serializers.RegexField(
        r"\S", max_length=MAX_LENGTH, help_text="A mail address, or a name as tickets show it."
    )
    confirm = serializers.BooleanField(default=False, help_text="Without it, nothing is erased.")


class ErasureSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="Null if nothing was erased.")
    tickets = serializers.IntegerField()
    follow_ups = serializers.IntegerField(help_text="On other people's tickets.")
    unread_files = serializers.IntegerField(help_text="Imports not yet loaded, so not searched.")


class ErasuresView(APIView):
    @extend_schema(
        request=NewErasureSerializer,
        responses={200: ErasureSerializer, **schema.errors(403, 413, 415)},
    )
    def post(self, request: Request) -> Response:
        """Counts what is stored of a requester, and with `confirm` erases it. For an admin key."""
        key = key_of(request)
        if key.role != Role.ADMIN:
            raise Forbidden("Only an admin key can erase a requester.")
        sent = validated(NewErasureSerializer, read_json(request))
        preview = preview_erasure(sent["requester"])
        found = vars(preview) | {"id": None}
        if sent["confirm"] and not preview.is_empty:
            found |= vars(erase_requester(requester=sent["requester"], by=str(key)))
        return Response(ErasureSerializer(found).data)
