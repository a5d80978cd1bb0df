"""Which tickets an address lists, and in what order."""

from collections.abc import Collection
from functools import cached_property
from typing import cast
from urllib.parse import urlencode

from django.http import HttpRequest, QueryDict

from triage.accounts.models import User
from triage.text import storable
from triage.tickets.choices import Status
from triage.tickets.filters import TicketFilter
from triage.tickets.models import Ticket, TicketQuerySet

PAGE_SIZE = 50
MOST_COUNTED = 1000
# Someone who looks for a ticket wants it whatever its status.
LOOKUPS = {"q", "requester", "external_id"}


def query_of(filters: Collection[tuple[str, str]]) -> str:
    """The same for the same filters, in whatever order they were chosen."""
    return urlencode(sorted(filters))


class Queue:
    """Open tickets that are awake, unless the filters ask for others. Bad filters are left out."""

    def __init__(self, request: HttpRequest, query: QueryDict, *, page: int = 1) -> None:
        visible = Ticket.objects.visible_to(cast(User, request.user))
        self._chosen = TicketFilter(query, visible, request=request)
        self._page = page
        self.errors = self._chosen.errors
        self.filters = {
            (name, storable(value))
            for name in self._chosen.filters.keys() - self.errors.keys()
            for value in query.getlist(name)
            if value
        }
        given = dict(self.filters)
        self.is_lookup = bool(LOOKUPS & given.keys())
        self.status = given.get("status", None if self.is_lookup else Status.OPEN)
        self._chosen.implied_status = self.status
        self.department = given.get("department")
        self._has_snoozed = self.is_lookup or bool({"snoozed", "due"} & given.keys())
        self._is_by_deadline = "due" in given

    @property
    def query(self) -> str:
        return query_of(self.filters)

    @cached_property
    def tickets(self) -> TicketQuerySet:
        tickets = cast(TicketQuerySet, self._chosen.qs)
        if self.status:
            tickets = tickets.filter(status=self.status)
        if self.is_lookup or self.status in (Status.RESOLVED, Status.SPAM):
            return tickets.order_by("-id")
        if not self._has_snoozed:
            tickets = tickets.awake()
        if self._is_by_deadline:
            return tickets.soonest_due_first()
        return tickets.most_urgent_first()

    @property
    def ids(self) -> list[int]:
        return self._window[1][:PAGE_SIZE]

    @property
    def page(self) -> int:
        return self._window[0]

    @property
    def has_next_page(self) -> bool:
        return len(self._window[1]) > PAGE_SIZE

    def among(self, ids: Collection[int]) -> list[int]:
        """Those that the filters match now, on whatever page."""
        return list(self.tickets.filter(pk__in=ids).values_list("pk", flat=True))

    @cached_property
    def count(self) -> str:
        """Stops counting early, so that a long history costs no more than a short one."""
        if self.page == 1 and not self.has_next_page:
            return str(len(self.ids))
        # An order keeps the database to the list's index, but would have a search sort every match.
        tickets = self.tickets.order_by() if self.is_lookup else self.tickets
        count = tickets.values("pk")[: MOST_COUNTED + 1].count()
        return f"{count:,}" if count <= MOST_COUNTED else f"{MOST_COUNTED:,}+"

    @cached_property
    def _window(self) -> tuple[int, list[int]]:
        """Whoever has finished the last page is taken back to the first."""
        ids = self._ids_from(self._page)
        return (self._page, ids) if ids or self._page == 1 else (1, self._ids_from(1))

    def _ids_from(self, page: int) -> list[int]:
        start = (page - 1) * PAGE_SIZE
        return list(self.tickets.values_list("pk", flat=True)[start : start + PAGE_SIZE + 1])
