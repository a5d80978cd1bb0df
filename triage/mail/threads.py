"""Finds the ticket that a mail belongs to, by Message-ID alone. A subject proves nothing."""

from django.db.models import Q

from triage.accounts.models import ApiKey
from triage.mail.models import Mail, Mailbox
from triage.mail.parsing import ReadMail
from triage.tickets.models import Message, Ticket
from triage.tickets.requesters import requester_address


def thread_of(mail: ReadMail, by: Mailbox | ApiKey) -> Ticket | None:
    """Its survivor, if it has been merged. A key adds only to tickets that it may see."""
    ids = _tickets_named(mail, by)
    in_reach = Ticket.objects.visible_to(by) if isinstance(by, ApiKey) else Ticket.objects.all()
    merged_into = dict(in_reach.filter(pk__in=ids).values_list("pk", "merged_into"))
    survivors = [merged_into[pk] or pk for pk in ids if pk in merged_into]
    found = in_reach.in_bulk(survivors)
    return next((found[pk] for pk in survivors if pk in found), None)


def _tickets_named(mail: ReadMail, by: Mailbox | ApiKey) -> list[int]:
    """The likeliest first: the one with the mail that this answers, then those further back."""
    # Some programs give every mail the same id. A contact form's differ only in their Reply-To.
    repeated = Q(
        message_id=mail.message_id, sender=mail.sender, reply_to=mail.reply_to, source=by.source
    )
    received = Mail.objects.filter(Q(message_id__in=mail.references) | repeated)
    if isinstance(by, Mailbox):
        # A key chooses the ids that it posts, and must not draw others' mail to its tickets.
        received = received.exclude(mailbox=None)
    sent = Message.objects.filter(kind=Message.Kind.REPLY, external_id__in=mail.references)
    # Of several mails with one id, the writer means their own.
    own_first = sorted(
        (each for each in received.select_related("mailbox") if _may_join(mail, each)),
        key=lambda each: (each.sender != mail.sender, each.source != by.source),
    )
    named = [
        *sent.values_list("external_id", "ticket"),
        *((each.message_id, each.ticket_id) for each in own_first),
    ]
    nearest_first: list[str | None] = [mail.message_id, *reversed(mail.references)]
    return [pk for _, pk in sorted(named, key=lambda pair: nearest_first.index(pair[0]))]


def _may_join(mail: ReadMail, earlier: Mail) -> bool:
    """A notice or our own announcement goes to many people, who must not share one ticket."""
    is_ours = earlier.mailbox and earlier.mailbox.is_named_by(earlier.sender)
    # A notice with a Reply-To looks just like a contact form's mail.
    may_be_notice = earlier.is_automatic or earlier.is_from_form or is_ours
    if mail.is_automatic or earlier.follow_up_id or not may_be_notice:
        return True
    return requester_address(mail.sender) in map(
        requester_address, [earlier.sender, earlier.reply_to]
    )
