"""The ticket's thread as the chat model may know it: the requester's words, and the replies."""

from typing import NamedTuple

from triage.accounts.models import User
from triage.assist.privacy.blanking import without_details
from triage.assist.privacy.people import names_in, names_of, without_addresses, without_names
from triage.assist.privacy.quotes import forwarded_mail, gist_of, own_words
from triage.tickets.models import Message, Ticket
from triage.tickets.requesters import requester_address, requester_key

MAX_MESSAGES = 40
MAX_DUPLICATES = 200
# Up to here, the words above a forwarded mail are “FYI” and a signature, and not the question.
LONGEST_COVER_NOTE = 150


class Turn(NamedTuple):
    speaker: str
    text: str


class Memory:
    """Internal notes are never read. What other people wrote is read only for their names."""

    def __init__(self, ticket: Ticket, agent: User) -> None:
        self._ticket = ticket
        self._address = requester_address(ticket.requester)
        merged = dict(ticket.duplicates.values_list("pk", "requester")[:MAX_DUPLICATES])
        theirs = [pk for pk, who in merged.items() if who and self._is_requester(who)]
        self.duplicates = list(
            Ticket.objects.visible_to(agent).filter(pk__in=theirs)[:MAX_MESSAGES]
        )
        messages = Message.objects.filter(ticket__in=[ticket, *self.duplicates], is_automatic=False)
        newest = list(messages.order_by("-pk")[:MAX_MESSAGES])
        strangers = [each for each in newest if self._is_from_stranger(each)]
        self._messages = [each for each in newest if each not in strangers]
        self.left_out = len(strangers) + len(merged) - len(theirs)
        people = [*merged.values(), *(each.author for each in strangers)]
        names = names_of(*people) | names_in(*(each.body for each in strangers))
        self._names = names - names_of(ticket.requester)

    def heading(self) -> str:
        requester = self._ticket.requester[:100].partition("<")[0].strip() or self._address
        # A forward's subject is the other person's, and may name them.
        people, _ = forwarded_mail(self._ticket.body, address=self._address)
        others = names_of(*people) - names_of(self._ticket.requester)
        subject = without_names(self.cleaned(self._ticket.subject), others)
        return f"Customer: {requester}\nSubject: {subject}"

    def turns(self) -> list[Turn]:
        later: list[Ticket | Message] = [*self.duplicates, *self._messages]
        later.sort(key=lambda each: each.created_at)
        turns = [Turn(_speaker_of(each), self.cleaned(each.body)) for each in later]
        return [Turn("customer", self._opening()), *turns]

    def cleaned(self, text: str) -> str:
        """For what the requester wrote or was sent."""
        words = own_words(text, address=self._address)
        quoted = names_in(text) - names_in(words) - names_of(self._ticket.requester)
        return without_names(without_addresses(words, but=self._address), self._names | quoted)

    def _opening(self) -> str:
        """Where a forwarded mail is the question, it goes along without its people's details."""
        body = self._ticket.body
        note = self.cleaned(body)
        people, words = forwarded_mail(body, address=self._address)
        if not words or len(note) > LONGEST_COVER_NOTE:
            return note
        known = f"{self._ticket.subject}\n{note}"
        blanked = without_details(gist_of(words), people=people, wrote=[words], known=known)
        return f"{note}\n\nThey forwarded this mail:\n{without_names(blanked, self._names)}".strip()

    def _is_from_stranger(self, message: Message) -> bool:
        if message.kind == Message.Kind.REPLY or not message.author:
            return False
        # Over the API, an author may be a bare name.
        names = set() if "@" in message.author else names_of(message.author)
        is_namesake = names and names <= names_of(self._ticket.requester)
        return not (is_namesake or self._is_requester(message.author))

    def _is_requester(self, person: str) -> bool:
        return requester_key(person) == self._ticket.requester_key


def _speaker_of(item: Ticket | Message) -> str:
    return "support" if isinstance(item, Message) and item.kind == item.Kind.REPLY else "customer"
