"""Hands each owed reply to its mailbox's SMTP server."""

import logging
import smtplib
import threading
import time
from email.utils import formataddr

from django.core.mail import EmailMessage
from django.db import InterfaceError, OperationalError, connection

from triage.background import in_background_if_free
from triage.errors import Refused
from triage.logs import log_without_message
from triage.mail.connections import smtp_session
from triage.mail.models import Mailbox
from triage.outages import postponed_by_outage
from triage.replies import outbox
from triage.replies.addressing import ascii_address, mailbox_for, one_line
from triage.replies.models import Delivery
from triage.text import storable
from triage.tickets.models import Ticket

logger = logging.getLogger(__name__)

# Short, to get back to the database before another worker finds that the lease has ended.
SECONDS_AFTER_OUTAGE = 0.25

_sending = threading.BoundedSemaphore(1)


def send_in_background() -> None:
    """On one thread of its own, because a slow server would hold up the other chores."""
    in_background_if_free(send_due, seats=_sending, name="replies")


def send_due() -> None:
    while delivery := outbox.claim_next():
        with delivery.keeping_lease():
            try:
                _send(delivery)
            except Exception as error:
                cause, is_final = _explain(error)
                outbox.record_failure(delivery, cause, is_final=is_final)
            else:
                _record_sent(delivery)


def _record_sent(delivery: Delivery) -> None:
    """Waits out an outage, since a reply that is not marked as sent goes again."""
    while True:
        with postponed_by_outage("marking a reply as sent"):
            return outbox.record_sent(delivery)
        connection.close()
        time.sleep(SECONDS_AFTER_OUTAGE)


def _send(delivery: Delivery) -> None:
    if delivery.attempts > outbox.MAX_ATTEMPTS:
        raise Refused("The worker stopped while sending it.")
    mailbox = mailbox_for(Ticket.objects.only("source").get(pk=delivery.reply.ticket_id))
    mail = _compose(delivery, mailbox)
    with smtp_session(mailbox) as smtp:
        smtp.sendmail(ascii_address(mailbox.address), [delivery.recipient], mail)


def _compose(delivery: Delivery, mailbox: Mailbox) -> bytes:
    headers = {"Message-ID": delivery.reply.external_id or ""}
    if ids := delivery.references:
        headers |= {"In-Reply-To": ids[-1], "References": " ".join(ids)}
    sender = formataddr((one_line(mailbox.sender_name), ascii_address(mailbox.address)))
    mail = EmailMessage(
        delivery.subject, delivery.reply.body, sender, [delivery.recipient], headers=headers
    )
    return bytes(mail.message().as_bytes(linesep="\r\n"))


def _explain(error: Exception) -> tuple[str, bool]:
    """What went wrong, and whether another try would be in vain."""
    match error:
        case Refused():
            return str(error), False
        case smtplib.SMTPRecipientsRefused():
            return _refusal(*next(iter(error.recipients.values())))
        case smtplib.SMTPResponseException():
            return _refusal(error.smtp_code, error.smtp_error)
        case OSError():
            return "The connection to the SMTP server broke.", False
        case InterfaceError() | OperationalError():
            return "The database failed before it could be sent.", False
    return f"Sending ended in an unexpected error ({log_without_message(logger, error)}).", True


def _refusal(code: int, words: bytes | str) -> tuple[str, bool]:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"The SMTP server said “{code} {one_line(storable(said))[:300]}”.", code >= 500
