"""Tells mail that a program sent from mail that a person wrote."""

import re
from email.message import Message

from triage.mail.parsing.charsets import decode_text
from triage.mail.parsing.headers import ids_in, person_in
from triage.tickets.requesters import requester_address

POSTMASTER = re.compile(r"(^|<)mailer-daemon\b", re.IGNORECASE)
NO_REPLY = re.compile(r"(no|do[-_.]?not)[-_.]?reply")
MESSAGE_ID = re.compile(rb"^Message-ID:\s{0,9}(<[^<>]{1,500}>)", re.IGNORECASE | re.MULTILINE)
FAILED = re.compile(rb"^Action: *failed", re.IGNORECASE | re.MULTILINE)


def is_automatic(message: Message) -> bool:
    """`Precedence: list` and `bulk` do not count: group addresses add them to people's mail."""
    is_submitted = not re.match(r"no\b|$", _submitted(message))
    return (is_submitted and not is_from_form(message)) or _is_a_response(message)


def is_from_form(message: Message) -> bool:
    """A program sent it for a person, whom it names in Reply-To, and in answer to nothing."""
    sender, reply_to = (
        requester_address(person_in(message, each)) for each in ("From", "Reply-To")
    )
    return (
        _submitted(message).startswith("auto-generated")
        and bool(reply_to and reply_to != sender and not NO_REPLY.match(reply_to))
        and not ("In-Reply-To" in message or "References" in message or _is_a_response(message))
    )


def _submitted(message: Message) -> str:
    return message.get("Auto-Submitted", "").lower()


def _is_a_response(message: Message) -> bool:
    return (
        message.get("Precedence", "").lower() == "auto_reply"
        or any(header in message for header in ("X-Autoreply", "X-Autorespond"))
        or message.get("Return-Path") == "<>"
        or is_report(message)
    )


def is_report(message: Message) -> bool:
    """A mail server's word on another mail: that it failed, is late, or has been read."""
    return (
        message.get_content_type() == "multipart/report"
        or "X-Failed-Recipients" in message
        or bool(POSTMASTER.search(message.get("From", "")))
    )


def is_bounce(message: Message, raw: bytes) -> bool:
    if message.get_content_type() == "multipart/report":
        return bool(FAILED.search(raw))
    return is_report(message)


def ids_reported_on(raw: bytes) -> list[str]:
    """Each server returns the mail in its own way, but all of them quote its headers."""
    return [each for found in MESSAGE_ID.findall(raw)[:10] for each in ids_in(decode_text(found))]
