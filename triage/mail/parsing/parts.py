"""Sorts a mail's parts into its text and its attachments."""

import mimetypes
import re
from dataclasses import dataclass, field
from email import message_from_bytes
from email.message import Message
from typing import Any, cast

from triage.mail.parsing.charsets import decode_text
from triage.mail.parsing.headers import Lenient, decode_words, person_in
from triage.mail.parsing.html import read_html
from triage.text import storable

MAX_FILE_NAME = 200
FORWARDS_WITHIN_FORWARDS = 3
FORWARDED = "---------- Forwarded message ----------"
# Each costs the parser far more memory than its bytes. A file of 25 MB is some 350,000 lines.
MAX_LINES = 500_000
MAX_PARTS = 1_000
# The parser holds every line against the boundary of each part around it.
MAX_DEPTH = 30


class TooManyPieces(Exception):
    """Taking the mail apart could use up the worker's memory or time, at every try."""


@dataclass
class Allowance:
    lines: int = MAX_LINES
    parts: int = MAX_PARTS

    def spend(self, *, lines: int = 0, parts: int = 0) -> None:
        self.lines -= lines
        self.parts -= parts
        if min(self.lines, self.parts) < 0:
            raise TooManyPieces


@dataclass(frozen=True)
class ReadAttachment:
    name: str
    content: bytes = field(repr=False)


@dataclass
class Contents:
    texts: list[str] = field(default_factory=list)
    attachments: list[ReadAttachment] = field(default_factory=list)
    enclosed: list[bytes] = field(default_factory=list)
    is_shortened: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts)

    def add(self, part: Message) -> None:
        if part.get_content_type() == "multipart/alternative" and part.is_multipart():
            self._add_alternatives(parts_in(part))
        elif part.get_content_maintype() == "multipart" and part.is_multipart():
            for child in parts_in(part):
                self.add(child)
        elif _is_text(part):
            self._add_text(part)
        else:
            self._add_attachment(part)

    def _add_alternatives(self, parts: list[Message]) -> None:
        """The first that has any text gives it. A later one may still carry files."""
        versions = [contents_of(part) for part in parts]
        if chosen := next((each for each in versions if each.texts), None):
            self.texts += chosen.texts
            self.is_shortened |= chosen.is_shortened
        for version in versions:
            self.attachments += version.attachments
            self.enclosed += version.enclosed

    def _add_text(self, part: Message) -> None:
        text = decode_text(bytes_in(part), part.get_content_charset())
        if part.get_content_type() == "text/html":
            text, is_whole = read_html(text)
            self.is_shortened |= not is_whole
        if text.strip():
            self.texts.append(text.replace("\r\n", "\n").strip("\n").rstrip())

    def _add_attachment(self, part: Message) -> None:
        attachment = ReadAttachment(_file_name(part), bytes_in(part))
        if attachment.content:
            self.attachments.append(attachment)
        if part.get_content_type() == "message/rfc822" or attachment.name.lower().endswith(".eml"):
            self.enclosed.append(attachment.content)


def parse(raw: bytes, allowance: Allowance) -> Message:
    allowance.spend(lines=max(raw.count(b"\n"), raw.count(b"\r")))

    class Part(Message):
        depth = 0

        def attach(self, payload: Any) -> None:
            allowance.spend(parts=1)
            payload.depth = self.depth + 1
            if payload.depth > MAX_DEPTH:
                raise TooManyPieces
            super().attach(payload)

        def get_content_maintype(self) -> str:
            """Keeps a forward as a file. The parser would neither decode it nor keep its bytes."""
            is_forward = self.get_content_type() == "message/rfc822"
            return "application" if is_forward else super().get_content_maintype()

    return message_from_bytes(raw, Part, policy=Lenient(max_line_length=None))


def contents_of(message: Message) -> Contents:
    contents = Contents()
    contents.add(message)
    return contents


def text_with_forwards(contents: Contents) -> str:
    """Forwards share an allowance, since their lines and parts show only once they are opened."""
    levels = FORWARDS_WITHIN_FORWARDS
    return _text_of(contents, levels, Allowance(MAX_LINES * levels, MAX_PARTS * levels))


def _text_of(contents: Contents, levels: int, allowance: Allowance) -> str:
    enclosed = contents.enclosed if levels else []
    forwards = [_forwarded(each, levels - 1, allowance) for each in enclosed]
    return "\n\n".join([*contents.texts, *forwards])


def _forwarded(raw: bytes, levels: int, allowance: Allowance) -> str:
    message = parse(raw, allowance)
    sender, subject = person_in(message, "From"), decode_words(message.get("Subject", ""))
    text = _text_of(contents_of(message), levels, allowance)
    return f"{FORWARDED}\nFrom: {sender}\nSubject: {subject}\n\n{text}"


def parts_in(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload())


def bytes_in(part: Message) -> bytes:
    if part.is_multipart():
        return b"".join(child.as_bytes() for child in parts_in(part))
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _is_text(part: Message) -> bool:
    if part.get_content_maintype() == "multipart":
        return True  # Its boundary is missing, so it is all one piece.
    is_file = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_file


def _file_name(part: Message) -> str:
    name = re.split(r"[/\\]", decode_words(storable(part.get_filename() or "")))[-1]
    # A mark that turns the writing around can disguise the extension.
    name = "".join(filter(str.isprintable, name))[-MAX_FILE_NAME:]
    return name or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"
