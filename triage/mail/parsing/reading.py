import hashlib
import logging
import re
from dataclasses import dataclass
from datetime import datetime
from email.message import Message
from email.parser import BytesHeaderParser

from triage.intake.submission import MAX_BODY_BYTES
from triage.logs import log_without_message
from triage.mail.parsing import automatic
from triage.mail.parsing.charsets import decode_text
from triage.mail.parsing.headers import (
    Lenient,
    date_of,
    decode_words,
    derived_id,
    ids_in,
    person_in,
)
from triage.mail.parsing.parts import (
    Allowance,
    Contents,
    ReadAttachment,
    TooManyPieces,
    contents_of,
    parse,
    text_with_forwards,
)

logger = logging.getLogger(__name__)

MAX_MAIL_BYTES = 25 * 1024 * 1024
MAX_SUBJECT = 10_000
MAX_ATTACHMENTS = 100
MAX_REFERENCES = 50
FORWARD_SUBJECT = re.compile(r"\[?(fwd?|wg|tr|rv|enc|doorst|转发|転送) ?[:：]", re.IGNORECASE)


@dataclass(frozen=True)
class ReadMail:
    """Its text fits a Submission, though the subject and the body may both be empty."""

    subject: str
    body: str
    sender: str
    reply_to: str
    message_id: str
    date: datetime | None
    references: tuple[str, ...]  # Oldest first, so the last is the mail that this one answers.
    attachments: tuple[ReadAttachment, ...]
    digest: str  # The same for two deliveries of one mail, whatever servers added on the way.
    is_automatic: bool
    is_from_form: bool
    is_bounce: bool
    is_forward: bool
    is_shortened: bool


def read_mail(raw: bytes) -> ReadMail:
    """Never raises. What cannot be taken apart is read as plain text."""
    kept = raw[:MAX_MAIL_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    message, contents, text = _take_apart(kept)
    is_cut = len(raw) > MAX_MAIL_BYTES
    # The start of a file is no use to anyone.
    whole = contents.attachments[:-1] if is_cut else contents.attachments
    subject = decode_words(message.get("Subject", ""))[:MAX_SUBJECT]
    body = text.encode()[:MAX_BODY_BYTES].decode(errors="ignore")
    own_ids = ids_in(message.get("Message-ID", ""))
    digest = _digest(message, own_ids, body, contents)
    message_id = own_ids[0] if own_ids else derived_id(digest)
    return ReadMail(
        subject=subject,
        body=body,
        sender=person_in(message, "From"),
        reply_to=person_in(message, "Reply-To"),
        message_id=message_id,
        date=date_of(message),
        references=_references(message, kept, but=message_id),
        attachments=tuple(whole[:MAX_ATTACHMENTS]),
        digest=digest,
        is_automatic=automatic.is_automatic(message),
        is_from_form=automatic.is_from_form(message),
        is_bounce=automatic.is_bounce(message, kept),
        is_forward=bool(contents.enclosed or FORWARD_SUBJECT.match(subject)),
        is_shortened=contents.is_shortened
        or is_cut
        or len(body) < len(text)
        or len(whole) > MAX_ATTACHMENTS,
    )


def _take_apart(raw: bytes) -> tuple[Message, Contents, str]:
    try:
        message = parse(raw, Allowance())
        contents = contents_of(message)
        is_report = automatic.is_report(message)
        return message, contents, contents.text if is_report else text_with_forwards(contents)
    except TooManyPieces:
        return _as_plain_text(raw, is_shortened=True)
    except Exception as error:  # The parsers document no list of what they may raise.
        log_without_message(logger, error)
        return _as_plain_text(raw, is_shortened=False)


def _as_plain_text(raw: bytes, *, is_shortened: bool) -> tuple[Message, Contents, str]:
    headers = BytesHeaderParser(policy=Lenient()).parsebytes(raw[:MAX_BODY_BYTES])
    text = decode_text(re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[-1])
    return headers, Contents(is_shortened=is_shortened), text.strip()


def _references(message: Message, raw: bytes, *, but: str) -> tuple[str, ...]:
    ids = ids_in(message.get("References", "")) + ids_in(message.get("In-Reply-To", ""))
    if automatic.is_report(message):
        ids += automatic.ids_reported_on(raw)
    newest_first = dict.fromkeys(each for each in reversed(ids) if each != but)
    return tuple(reversed(newest_first))[-MAX_REFERENCES:]


def _digest(message: Message, ids: list[str], body: str, contents: Contents) -> str:
    headers = [message.get(name, "") for name in ("From", "Reply-To", "Date", "Subject")]
    digest = hashlib.sha256("\0".join([*ids, *headers, body]).encode())
    for attachment in contents.attachments:
        digest.update(attachment.content)
    return digest.hexdigest()
