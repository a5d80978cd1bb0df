"""Tells that two tickets come from one person."""

import re
from email.utils import parseaddr

from triage.accounts.models import User
from triage.text import text_digest
from triage.tickets.models import Ticket, TicketQuerySet

_BARE_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_ADDRESS = re.compile(r"[^<>\s@]+@[^<>\s@]+")
_NAME_AND_ADDRESS = re.compile(rf"[^<>]*<({_ADDRESS.pattern})>\s*")


def requester_address(requester: str) -> str:
    """“Pat Doe <Pat@example.com>” is pat@example.com. Anything but an address stays whole."""
    if _BARE_ADDRESS.fullmatch(requester):  # Parsing is slow, and an import has many.
        return requester.casefold()
    # The parser stops at a comma or an @ in the name.
    if named := _NAME_AND_ADDRESS.fullmatch(requester):
        return named[1].casefold()
    try:
        _, address = parseaddr(requester)
    except RecursionError:  # It reads each bracket as a comment within the last.
        address = ""
    # It also cuts “@pat:example.org” down to “@pat”, which other people share.
    is_whole = _ADDRESS.fullmatch(address) and address in requester
    return (address if is_whole else requester).casefold()


def requester_key(requester: str) -> str:
    return text_digest(requester_address(requester)) if requester else ""


def other_tickets_of(ticket: Ticket, user: User) -> TicketQuerySet:
    """Those from the same requester that this person can see, newest first."""
    if not ticket.requester_key:
        return Ticket.objects.none()
    theirs = Ticket.objects.visible_to(user).filter(requester_key=ticket.requester_key)
    return theirs.exclude(pk=ticket.pk).order_by("-created_at", "-pk")
