"""Reads a delimited table as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import chardet

from triage.errors import Refused
from triage.text import storable

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 20
MAX_CELL = 2**20


def plain_name(name: str) -> str:
    """Ignores what a person would: case, and spaces for underscores."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def read_table(path: Path, *, any_of: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's line and its cells by `plain_name`. The header has one of `any_of`."""
    text = _read_text(path)
    csv.field_size_limit(MAX_CELL)
    separator, header_line, header = _find_header(path, text, any_of)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise Refused(f"{path} has two columns called “{repeated[0]}”. Rename one.")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            filled = [index for index, cell in enumerate(cells) if cell.strip()]
            if filled and line > header_line:
                if filled[-1] >= len(header):
                    raise csv.Error(f"it has more cells than the header. Quote any “{separator}”")
                yield line, dict(zip(header, cells + [""] * len(header), strict=False))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refused(f"{path}, line {line}: {error}.") from None


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return storable(content.decode(_encoding(content)))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise Refused(f"{path} is not text in one encoding. Save it as CSV in UTF-8.") from None


def _encoding(content: bytes) -> str:
    encoding = chardet.detect(content)["encoding"]
    if encoding == "ascii":
        # Only the start of a large file is looked at, and its first accent may come later.
        telling = b"\n".join(line for line in content.splitlines() if not line.isascii())
        encoding = chardet.detect(telling)["encoding"]
    return encoding or "utf-8"


def _find_header(path: Path, text: str, any_of: Collection[str]) -> tuple[str, int, list[str]]:
    for number, line in enumerate(islice(io.StringIO(text, newline=""), MAX_TITLE_ROWS), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:MAX_CELL]], delimiter=separator, skipinitialspace=True))
            names = [plain_name(cell) for cell in cells]
            if len(names) > 1 and not set(names).isdisjoint(any_of):
                return separator, number, names
    raise Refused(f"{path} needs a header with {' or '.join(any_of)}, and a question's key.")
