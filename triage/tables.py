"""Reads a delimited table as spreadsheets save it, a row at a time, and keeps cells inert."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet

from triage.errors import Refused

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 20
MAX_CELL = 16 * 2**20
BYTES_SAMPLED = 200_000
WESTERN = "Windows-1252"
NOT_ONE_ENCODING = "The file is not text in one encoding. Save it as CSV in UTF-8."
OTHER_ENCODING = "it is in another encoding than the rest. Save the file in UTF-8."

_UNDECODED = re.compile("[\udc80-\udcff]")
# With any apostrophes before it, so that text which already looks escaped comes back as it was.
_FORMULA = re.compile(r"'*[\s=+\-@]")


class Row(NamedTuple):
    """One with no fault has as many cells as the header."""

    line: int
    cells: list[str]
    fault: str = ""


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]


def plain_name(name: str) -> str:
    """Ignores what a person would: case, and spaces for underscores."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def inert(text: str) -> str:
    """A leading apostrophe keeps text from being run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def revived(cell: str) -> str:
    """Undoes `inert`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def read_table(path: Path, *, known: Collection[str]) -> Table:
    """`known` has plain names that tell the header from a title above it."""
    csv.field_size_limit(MAX_CELL)
    encoding = encoding_of(path)
    first = list(islice(lines_of(path, encoding), MAX_TITLE_ROWS))
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for number, line in enumerate(line[:BYTES_SAMPLED] for line in first)
        for separator in SEPARATORS
    ]
    if not readings:
        return Table([], iter(()))
    number, separator, header = max(readings, key=lambda each: header_rank(each[2], known))
    if not header_rank(header, known)[0]:
        # With no name to go by, the widest line would be a sentence cut at its commas.
        split = [each for each in readings if header_rank(each[2], known)[1] > 1] or readings[:1]
        number, separator, header = max(split, key=lambda each: (-each[0], len(each[2])))
    dialect: dict[str, Any] = {
        # In a table of one column, a comma is only a comma.
        "delimiter": separator if len(header) > 1 else "\x1f",
        "skipinitialspace": first[number].count(f"{separator} ") == len(header) - 1 > 0,
    }
    lines = islice(enumerate(lines_of(path, encoding), start=1), number + 1, None)
    return Table([name.strip() for name in header], _rows(_Lines(lines), len(header), dialect))


def header_rank(cells: Sequence[str], known: Collection[str]) -> tuple[int, int]:
    """Of a table's first rows, the earliest that ranks highest is its header."""
    names = {plain_name(cell) for cell in cells} - {""}
    return len(names.intersection(known)), len(names)


def is_undecoded(text: str) -> bool:
    """Whether `lines_of` met bytes here that its encoding does not have."""
    return not text.isascii() and bool(_UNDECODED.search(text))


def encoding_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            found = str(chardet.detect(file.read(BYTES_SAMPLED))["encoding"])
            if found.lower().startswith(("utf-8", "utf-16", "utf-32")):
                return found
            # A large file's first accent may come late.
            file.seek(0)
            lines = iter(lambda: file.readline(BYTES_SAMPLED // 10), b"")
            telling = list(islice((line for line in lines if not line.isascii()), 200))
    except OSError as error:
        raise Refused(f"Cannot read {path.name}: {error.strerror}.") from None
    # A stray byte should cost its own row, and not garble every other.
    strays = sum(is_undecoded(line.decode(errors="surrogateescape")) for line in telling)
    return "utf-8" if strays <= len(telling) / 2 else _code_page(b"".join(telling))


def _code_page(text: bytes) -> str:
    """Western unless another is clearly likelier. A few accents or a “£” fit many."""
    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(text, ignore_threshold=True, encoding_era=era)
    scores = {each["encoding"]: each["confidence"] for each in guesses if each["encoding"]}
    scores[WESTERN] = 1.5 * scores.get(WESTERN, 0) + 0.01
    return max(scores, key=scores.__getitem__)


def lines_of(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        try:
            while line := file.readline(MAX_CELL):
                if len(line) == MAX_CELL:
                    raise Refused(f"A line is over the limit of {MAX_CELL >> 20} MB.")
                yield line.replace("\0", "").removeprefix("\ufeff")
        except UnicodeError:
            raise Refused(NOT_ONE_ENCODING) from None


class _Lines:
    """Remembers the lines of the row being read, since an unclosed quote swallows later rows."""

    def __init__(self, numbered: Iterable[tuple[int, str]]) -> None:
        self._unread = iter(numbered)
        self._again: deque[tuple[int, str]] = deque()
        self.taken: list[tuple[int, str]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.taken and self._again:
            # A quote was open here before, and reading on would end in the same failure.
            raise csv.Error("a quote is never closed")
        self.taken.append(self._again.popleft() if self._again else next(self._unread))
        return self.taken[-1][1]

    def give_back_all_but_first(self) -> None:
        self._again.extendleft(reversed(self.taken[1:]))


def _rows(lines: _Lines, width: int, dialect: dict[str, Any]) -> Iterator[Row]:
    reader, is_astray = csv.reader(lines, strict=True, **dialect), False
    while True:
        lines.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(lines.taken[0][0], [], f"{error}. Check its quotes.")
            lines.give_back_all_but_first()
            is_astray = True
            continue
        if not (text := "".join(cells)).strip():
            continue
        fault = ""
        if any(cell.strip() for cell in cells[width:]):
            fault = f"it has more cells than the header. Quote any “{dialect['delimiter']}”."
        elif is_astray and len(cells) < width:
            fault = "it has too few cells, and may be the rest of the row above."
        elif is_undecoded(text):
            fault = OTHER_ENCODING
        is_astray = is_astray and bool(fault)
        yield Row(lines.taken[0][0], (cells + [""] * width)[:width], fault)
