from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from triage.accounts.models import ApiKey
from triage.api import schema
from triage.api.authentication import key_of
from triage.api.errors import errors_in, status_of
from triage.api.filtering import TicketFiltering
from triage.api.pagination import NewestFirst
from triage.api.parsing import read_json, validated
from triage.api.serializers import TicketChangeSerializer, TicketSerializer, WaitSerializer
from triage.errors import Refused
from triage.intake.accepting import Accepted, accept_batch, accept_ticket
from triage.intake.submission import read_submission
from triage.routing.actions.annotating import set_tags
from triage.routing.actions.handling import (
    assign_ticket,
    hand_over,
    set_priority,
    set_status,
    snooze,
)
from triage.routing.actions.labelling import label_ticket
from triage.routing.queue.waiting import wait_until_judged
from triage.tickets.choices import PRIORITIES, Status
from triage.tickets.filters import TicketFilter
from triage.tickets.models import Ticket, TicketQuerySet
from triage.tickets.wire import ready_for_wire

MAX_BULK = 1000


class TicketViewSet(GenericViewSet[Ticket]):
    queryset = Ticket.objects.none()  # Tells the schema the model. `get_queryset` gives the rows.
    serializer_class = TicketSerializer
    pagination_class = NewestFirst
    filter_backends = [TicketFiltering]
    filterset_class = TicketFilter
    lookup_value_regex = r"[0-9]+"

    def get_queryset(self) -> TicketQuerySet:
        return ready_for_wire(Ticket.objects.visible_to(key_of(self.request)))

    @extend_schema(
        parameters=[
            # Left alone, the filter would be given its column's type, which is a number.
            OpenApiParameter("priority", str, enum=[*PRIORITIES]),
            OpenApiParameter("incident", schema.ID, description="The id of a likely incident."),
        ],
        responses={200: TicketSerializer(many=True), **schema.errors(403, 404)},
    )
    def list(self, request: Request) -> Response:
        """The tickets that this key may see, newest first."""
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        parameters=[WaitSerializer],
        request=schema.NewTicketSerializer,
        examples=[schema.NEW_TICKET_EXAMPLE],
        responses={201: TicketSerializer, 200: TicketSerializer, **schema.errors(409, 413, 415)},
    )
    def create(self, request: Request) -> Response:
        """Sends a ticket. The same external_id gives 200 again, or 409 with other content."""
        seconds = self._seconds_to_wait()
        submission = read_submission(read_json(request))
        accepted = accept_ticket(submission=submission, source=key_of(request).source)
        wait_until_judged(accepted.ticket, seconds=seconds)
        # While it was awaited, a rule may have tagged it.
        new_ids = [accepted.ticket.pk] if accepted.is_new and not seconds else []
        context = {"request": request, "new_ids": new_ids}
        shown = self.get_serializer(accepted.ticket, context=context).data
        return Response(shown, status=_status(accepted))

    @extend_schema(
        request=schema.NewTicketsSerializer,
        responses={200: schema.BulkResultsSerializer, **schema.errors(413, 415)},
    )
    @action(["post"], detail=False)
    def bulk(self, request: Request) -> Response:
        """Sends up to 1,000 tickets. Each succeeds or fails alone."""
        match read_json(request):
            case {"tickets": list(items)} if len(items) <= MAX_BULK:
                outcomes = accept_batch(items=items, source=key_of(request).source)
            case _:
                raise Refused(f"Send a list of at most {MAX_BULK:,} tickets.", field="tickets")
        accepted = [outcome for outcome in outcomes if isinstance(outcome, Accepted)]
        prefetch_related_objects([each.ticket for each in accepted if not each.is_new], "tags")
        new_ids = {each.ticket.pk for each in accepted if each.is_new}
        serializer = self.get_serializer(context={"request": request, "new_ids": new_ids})
        results: Any = [
            {"status": status_of(outcome), "errors": errors_in(outcome)}
            if isinstance(outcome, Refused)
            else {
                "status": _status(outcome),
                "ticket": serializer.to_representation(outcome.ticket),
            }
            for outcome in outcomes
        ]
        return Response({"results": results})

    @extend_schema(
        parameters=[WaitSerializer], responses={200: TicketSerializer, **schema.errors(404)}
    )
    def retrieve(self, request: Request, pk: str) -> Response:
        """One ticket."""
        ticket = self.get_object()
        if seconds := self._seconds_to_wait():
            wait_until_judged(ticket, seconds=seconds)
            ticket = self.get_object()  # It may have gone where this key cannot see it.
        return Response(self.get_serializer(ticket).data)

    @extend_schema(
        request=TicketChangeSerializer,
        responses={200: TicketSerializer, **schema.errors(403, 404, 413, 415)},
    )
    def partial_update(self, request: Request, pk: str) -> Response:
        """Applies every change or none. An intake key may change only the status."""
        ticket = self.get_object()
        wanted = validated(TicketChangeSerializer, read_json(request))
        ticket = _apply(wanted, ticket, by=key_of(request))
        return Response(self.get_serializer(ticket).data)

    @extend_schema(
        request=schema.ANSWERS, responses={200: TicketSerializer, **schema.errors(404, 413, 415)}
    )
    @action(["post"], detail=True)
    def labels(self, request: Request, pk: str) -> Response:
        """A person's answers: an option's key, true or false, or a level's number."""
        ticket, answers = self.get_object(), read_json(request)
        if not isinstance(answers, dict):
            raise Refused('Send an object of answers, such as {"department": "billing"}.')
        ticket = label_ticket(ticket=ticket, answers=answers, by=key_of(request))
        return Response(self.get_serializer(ticket).data)

    def _seconds_to_wait(self) -> float:
        if "wait" not in self.request.query_params:
            return 0
        return float(validated(WaitSerializer, self.request.query_params)["wait"])


@transaction.atomic
def _apply(wanted: dict[str, Any], ticket: Ticket, *, by: ApiKey) -> Ticket:
    """The department and status go first, since changing them ends an assignment or a snooze."""
    if "department" in wanted:
        ticket = hand_over(ticket=ticket, department=wanted["department"], by=by)
    if "status" in wanted:
        ticket = set_status(ticket=ticket, status=Status(wanted["status"]), by=by)
    if "priority" in wanted:
        ticket = set_priority(ticket=ticket, priority=PRIORITIES[wanted["priority"]], by=by)
    if "assignee" in wanted:
        ticket = assign_ticket(ticket=ticket, assignee=wanted["assignee"], by=by)
    if "snoozed_until" in wanted:
        ticket = snooze(ticket=ticket, until=wanted["snoozed_until"], by=by)
    if "tags" in wanted:
        ticket = set_tags(ticket=ticket, names=wanted["tags"], by=by)
    return ticket


def _status(accepted: Accepted) -> int:
    return 201 if accepted.is_new else 200
