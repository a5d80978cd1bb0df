"""Finds what is stored of one requester."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl

from django.db.models import QuerySet

from triage.errors import Refused
from triage.inbox.models import SavedView
from triage.learning.models import Example
from triage.text import storable
from triage.tickets.models import Message, Ticket, TicketQuerySet
from triage.tickets.requesters import requester_address, requester_key

MAX_LENGTH = 1000


@dataclass(frozen=True)
class Person:
    """An address, or whatever else their tickets have as the requester."""

    address: str

    @classmethod
    def named(cls, requester: str) -> "Person":
        requester = storable(requester).strip()
        if not 0 < len(requester) <= MAX_LENGTH:
            raise Refused("Give the requester as their tickets show it.", field="requester")
        return cls(requester_address(requester))

    @property
    def key(self) -> str:
        return requester_key(self.address)

    def is_named_in(self, text: str) -> bool:
        """Only by a whole mail address. A bare name, such as “Sam”, may be anyone's."""
        whole = rf"(?<![\w.+-]){re.escape(self.address)}(?![\w-]|\.\w)"
        return "@" in self.address and bool(re.search(whole, text.casefold()))

    def tickets(self) -> TicketQuerySet:
        return Ticket.objects.filter(requester_key=self.key)

    def follow_ups_elsewhere(self) -> list[tuple[int, int]]:
        """The id of each that they wrote on someone else's ticket, and that ticket's."""
        theirs = Message.objects.filter(author_key=self.key).exclude(ticket__requester_key=self.key)
        rows = theirs.values_list("pk", "ticket", "ticket__requester")
        return [(pk, on) for pk, on, requester in rows if not self._is_namesake_of(requester)]

    def _is_namesake_of(self, requester: str) -> bool:
        """On Sam Lee's ticket, “Sam” is Sam Lee."""
        return "@" not in self.address and _words(self.address) <= _words(requester)

    def saved_views(self) -> QuerySet[SavedView]:
        ids = [view.pk for view in SavedView.objects.all() if self._is_shown_by(view)]
        return SavedView.objects.filter(pk__in=ids)

    def _is_shown_by(self, view: SavedView) -> bool:
        filters = parse_qsl(view.query)
        keys = [requester_key(value) for name, value in filters if name == "requester"]
        texts = [view.name, *(value for _, value in filters)]
        return self.key in keys or any(map(self.is_named_in, texts))

    def examples(self) -> QuerySet[Example]:
        """Those that have the address. Copies of a ticket's text go with the ticket."""
        texts = Example.objects.filter(is_starter=False).values_list("pk", "text")
        return Example.objects.filter(pk__in=[pk for pk, text in texts if self.is_named_in(text)])


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
