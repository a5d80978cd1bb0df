"""Tells a file's format by its content and name, and opens it."""

import mailbox
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from triage.errors import Refused
from triage.files.records import MAX_COLUMNS, Record, Sheet, as_sentence, parse_json, sheet_of
from triage.files.workbooks import read_workbook
from triage.mail.parsing import MAX_MAIL_BYTES, read_mail
from triage.tables import OTHER_ENCODING, encoding_of, is_undecoded, lines_of, read_table
from triage.text import storable

LINES_SAMPLED = 1000
MAIL_COLUMNS = ["subject", "body", "requester", "external_id", "created_at"]
FORMATS = "Use CSV, XLSX, JSON Lines, .eml or mbox."

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_BINARIES = (b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def format_of(path: Path, *, name: str) -> str:
    with path.open("rb") as file:
        start = file.read(1000)
    suffix = Path(name).suffix.casefold()
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    if start.startswith(_OLD_OFFICE):
        raise Refused("This is an old or password-protected Office file. Save it as plain XLSX.")
    if start.startswith(_OTHER_BINARIES):
        raise Refused(f"This kind of file cannot be read. {FORMATS}")
    if start.startswith(b"From ") and suffix != ".csv":
        return "mbox"
    if suffix == ".eml":
        return "eml"
    # Past a byte order mark, and the zeros of UTF-16.
    is_json = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"[{"))
    return "jsonl" if is_json or suffix in (".jsonl", ".ndjson", ".json") else "csv"


def open_sheet(path: Path, format: str, *, known: Collection[str]) -> Sheet:
    """`known` has the plain names by which a table's header is found."""
    match format:
        case "csv":
            return sheet_of(read_table(path, known=known))
        case "xlsx":
            return sheet_of(read_workbook(path, known=known))
        case "jsonl":
            return _read_json_lines(path)
        case "mbox":
            return Sheet(MAIL_COLUMNS, _mails(_messages_in(path)))
        case _:
            with path.open("rb") as file:
                return Sheet(MAIL_COLUMNS, _mails([file.read(MAX_MAIL_BYTES + 1)]))


def _read_json_lines(path: Path) -> Sheet:
    encoding = encoding_of(path)
    if next(lines_of(path, encoding), "").lstrip().startswith("["):
        raise Refused("This is one JSON array. Put each ticket on its own line: jq -c '.[]' does.")
    columns: dict[str, None] = {}
    for record in islice(_objects(path, encoding), LINES_SAMPLED):
        columns |= dict.fromkeys(record.cells)
    if not columns:
        raise Refused("This is not JSON Lines. Write each ticket as one JSON object on one line.")
    return Sheet(list(columns)[:MAX_COLUMNS], _objects(path, encoding))


def _objects(path: Path, encoding: str) -> Iterator[Record]:
    for number, line in enumerate(lines_of(path, encoding), start=1):
        if not line.strip():
            continue
        if is_undecoded(line):
            yield Record(number, {}, as_sentence(OTHER_ENCODING))
        elif isinstance(cells := parse_json(line), dict):
            yield Record(number, {storable(name): cell for name, cell in cells.items()})
        else:
            yield Record(number, {}, "It is not one JSON object.")


def _messages_in(path: Path) -> Iterator[bytes]:
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            with closing(box.get_file(key)) as message:
                yield _QUOTED_FROM.sub(rb"\1", message.read(MAX_MAIL_BYTES + 1))


def _mails(messages: Iterable[bytes]) -> Iterator[Record]:
    for number, mail in enumerate(map(read_mail, messages), start=1):
        date = mail.date.isoformat() if mail.date else ""
        cells = (mail.subject, mail.body, mail.sender, mail.message_id, date)
        yield Record(number, dict(zip(MAIL_COLUMNS, cells, strict=True)))
