"""Whether a ticket can be answered by mail, and to whom, from where and in which thread."""

import re
import unicodedata
from dataclasses import dataclass
from email.utils import getaddresses

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.encoding import punycode

from triage.errors import Refused
from triage.mail.models import Mailbox
from triage.tickets.choices import SAMPLE_SOURCE, Status
from triage.tickets.models import Message, Ticket

MAX_SUBJECT_LENGTH = 200
MOST_REFERENCES = 20

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,253}>")
_ANSWER_MARKS = re.compile(r"^(?:re\s*:\s*)+", re.IGNORECASE)


class NoMailbox(Refused):
    """The one refusal that an admin can do something about."""


@dataclass(frozen=True)
class Route:
    mailbox: Mailbox
    recipient: str


def route_for(ticket: Ticket) -> Route:
    """Refuses with the reason why the ticket cannot be answered."""
    _require_answerable(ticket)
    return Route(mailbox_for(ticket), _recipient(ticket))


def _require_answerable(ticket: Ticket) -> None:
    if ticket.source == SAMPLE_SOURCE:
        raise Refused("A sample has no customer to reply to.")
    if ticket.is_history:
        raise Refused("Imported history is never answered.")
    if ticket.merged_into_id:
        raise Refused(f"Reply on ticket #{ticket.merged_into_id}, which this was merged into.")
    if ticket.status == Status.SPAM:
        raise Refused("Take it out of spam to reply.")


def mailbox_for(ticket: Ticket) -> Mailbox:
    """The one that the ticket came by, or else the oldest that can send."""
    if not (mailboxes := list(Mailbox.objects.sending())):
        raise NoMailbox("Replying from here needs a mailbox that can send.")
    return next((each for each in mailboxes if each.source == ticket.source), mailboxes[0])


def _recipient(ticket: Ticket) -> str:
    """Whoever began the ticket. Nobody can turn its replies to themselves by writing to it."""
    first = ticket.mails.filter(follow_up=None).first()
    if first and first.is_automatic:
        first = ticket.mails.filter(is_automatic=False).first()
        if not first:
            raise Refused("This mail was sent by a machine, so it is never answered.")
    address = _address_in((first.reply_to or first.sender) if first else ticket.requester)
    if Mailbox.objects.filter(address__iexact=address, is_active=True).exists():
        raise Refused("The requester is one of your own mailboxes, so a reply would come back.")
    return address


def _address_in(requester: str) -> str:
    """Of a requester that names several, nothing says which is meant."""
    try:
        (address,) = {each for _, each in getaddresses([one_line(requester)]) if "@" in each}
        validate_email(address)
        return ascii_address(address)
    except (ValidationError, ValueError, RecursionError):
        raise Refused("This ticket has no mail address to reply to.") from None


def ascii_address(address: str) -> str:
    name, _, domain = address.rpartition("@")
    return f"{name}@{punycode(domain)}"


def subject_for(ticket: Ticket) -> str:
    subject = _ANSWER_MARKS.sub("", one_line(ticket.subject))[:MAX_SUBJECT_LENGTH]
    return f"Re: {subject.strip() or f'Your request {ticket}'}"


def one_line(text: str) -> str:
    """A line break in a header would start another."""
    spaced = (" " if unicodedata.category(char) == "Cc" else char for char in text)
    return " ".join("".join(spaced).split())


def references_for(ticket: Ticket) -> list[str]:
    """Ends with the customer's latest mail. Without one, our own earlier replies make a thread."""
    if latest := ticket.mails.filter(is_automatic=False).last():
        first = ticket.mails.values_list("message_id", flat=True)[:1]
        ids = [*(latest.references or first), latest.message_id]
    else:
        replies = ticket.messages.filter(kind=Message.Kind.REPLY)
        ids = list(replies.values_list("external_id", flat=True))
    ids = [each for each in dict.fromkeys(ids) if _MESSAGE_ID.fullmatch(each or "")]
    return ids[:1] + ids[1:][-(MOST_REFERENCES - 1) :]
