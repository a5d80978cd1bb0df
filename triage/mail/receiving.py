"""Turns a raw mail into a ticket, or a follow-up to one."""

from typing import Any, cast

from django.db import transaction

from triage.accounts.models import ApiKey
from triage.errors import Conflict, Refused
from triage.intake.accepting import Accepted, accept_tickets
from triage.intake.follow_ups import accept_follow_up
from triage.intake.submission import FlawedSubmission, Submission
from triage.locks import take_turns
from triage.mail.models import Attachment, ErasedMail, Mail, Mailbox
from triage.mail.parsing import MAX_MAIL_BYTES, ReadMail, read_mail, without_quotes
from triage.mail.parsing.headers import derived_id
from triage.mail.threads import thread_of
from triage.tickets.clock import expect_reply
from triage.tickets.message_search import terms_of_message
from triage.tickets.models import Message, Ticket

NO_TEXT = "(This mail has no text.)"


class Erased(Refused):
    """This very mail was received before, and has been erased."""


def receive_mail(*, raw: bytes, by: Mailbox | ApiKey) -> Accepted:
    """Commits the mail with its ticket or follow-up. Receiving it again changes nothing."""
    mail = read_mail(raw)
    try:
        return _receive(mail, raw, by)
    except Conflict:  # Another delivery took its id meanwhile, which a second look will see.
        return _receive(mail, raw, by)


def _receive(mail: ReadMail, raw: bytes, by: Mailbox | ApiKey) -> Accepted:
    """Outside any transaction, so that a long text is read before the write lock is taken."""
    if known := _known(mail, by):
        return known
    if ErasedMail.objects.filter(pk=mail.digest).exists():
        raise Erased("This mail has been erased, and is not taken again.")
    if ticket := thread_of(mail, by):
        return _follow_up(ticket, mail, raw, by)
    return _open_ticket(mail, raw, by)


def _known(mail: ReadMail, by: Mailbox | ApiKey) -> Accepted | None:
    kept = Mail.objects.filter(source=by.source, digest=mail.digest).first()
    return Accepted(kept.ticket, is_new=False) if kept else None


def _follow_up(ticket: Ticket, mail: ReadMail, raw: bytes, by: Mailbox | ApiKey) -> Accepted:
    is_reply = mail.references and not (mail.is_forward or mail.is_bounce)
    body = (without_quotes(mail.body) if is_reply else mail.body) or NO_TEXT
    terms = terms_of_message(body)
    with transaction.atomic():
        take_turns(by.source)
        if known := _known(mail, by):
            return known
        follow_up, is_new = accept_follow_up(
            ticket=ticket,
            body=body,
            author=_writer(mail, by),
            external_id=_external_id(mail, by),
            is_automatic=mail.is_automatic,
            terms=terms,
        )
        if is_new:
            _keep(mail, raw, by, follow_up.ticket, follow_up)
        return Accepted(follow_up.ticket, is_new=is_new)


def _open_ticket(mail: ReadMail, raw: bytes, by: Mailbox | ApiKey) -> Accepted:
    def keep_mail(outcomes: list[Accepted | Conflict]) -> None:
        (outcome,) = outcomes
        if isinstance(outcome, Conflict) or _known(mail, by):
            raise Conflict("Another mail has this Message-ID.")
        _keep(mail, raw, by, outcome.ticket, None)
        if _is_owed_a_reply(mail, by):
            expect_reply(outcome.ticket)

    submissions = [_submission(mail, by)]
    (accepted,) = accept_tickets(submissions=submissions, source=by.source, on_stored=keep_mail)
    return cast(Accepted, accepted)


def _submission(mail: ReadMail, by: Mailbox | ApiKey) -> Submission:
    fields: dict[str, Any] = {
        "subject": mail.subject,
        "body": mail.body,
        "requester": _writer(mail, by),
        "external_id": _external_id(mail, by),
    }
    problem = _problem(mail)
    return FlawedSubmission(problem=problem, **fields) if problem else Submission(**fields)


def _is_owed_a_reply(mail: ReadMail, by: Mailbox | ApiKey) -> bool:
    writer = _writer(mail, by)
    is_from_customer = writer and not (mail.is_automatic or _is_ours(writer, by))
    return bool(isinstance(by, Mailbox) and by.smtp_host and is_from_customer)


def _problem(mail: ReadMail) -> str:
    if mail.is_shortened:
        return "The mail was too large, and has been shortened."
    return "" if mail.subject or mail.body.strip() else "The mail has no text."


def _writer(mail: ReadMail, by: Mailbox | ApiKey) -> str:
    """Contact forms write from their own address or the team's, with the customer in Reply-To."""
    if mail.reply_to and (mail.is_from_form or _is_ours(mail.sender, by) or not mail.sender):
        return mail.reply_to
    return mail.sender


def _is_ours(person: str, by: Mailbox | ApiKey) -> bool:
    return isinstance(by, Mailbox) and by.is_named_by(person)


def _external_id(mail: ReadMail, by: Mailbox | ApiKey) -> str:
    """The Message-ID, unless something with other content has already taken it."""
    is_taken = (
        Mail.objects.filter(source=by.source, message_id=mail.message_id).exists()
        or Ticket.objects.filter(source=by.source, external_id=mail.message_id).exists()
    )
    return derived_id(mail.digest) if is_taken else mail.message_id


def _keep(
    mail: ReadMail, raw: bytes, by: Mailbox | ApiKey, ticket: Ticket, follow_up: Message | None
) -> None:
    kept = Mail.objects.create(
        ticket=ticket,
        follow_up=follow_up,
        mailbox=by if isinstance(by, Mailbox) else None,
        source=by.source,
        digest=mail.digest,
        message_id=mail.message_id,
        references=mail.references,
        sender=mail.sender,
        reply_to=mail.reply_to,
        subject=mail.subject,
        is_automatic=mail.is_automatic,
        is_from_form=mail.is_from_form,
        is_bounce=mail.is_bounce,
        is_shortened=mail.is_shortened,
        raw=raw[:MAX_MAIL_BYTES],
    )
    Attachment.objects.bulk_create(
        Attachment(mail=kept, name=each.name, size=len(each.content), content=each.content)
        for each in mail.attachments
    )
