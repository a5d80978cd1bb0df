"""Reads the sheet of an XLSX file that looks most like a table of tickets."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from triage.errors import Refused
from triage.files.records import text_of
from triage.tables import MAX_TITLE_ROWS, Row, Table, header_rank

MAX_UNPACKED_BYTES = 250 * 2**20
MAX_ROWS = 2**20  # Excel's own limit. A row numbered far beyond it would be waited for.


class _UnmeasuredSheet(ReadOnlyWorksheet):
    def _get_size(self) -> None:
        """Some programs state it wrongly. Where none does, openpyxl would read all the sheet."""


class _Reader(ExcelReader):
    def read_worksheets(self) -> None:
        self.visible_sheets = [
            _UnmeasuredSheet(self.wb, sheet.name, link.target, self.shared_strings)
            for sheet, link in self.parser.find_sheets()
            if sheet.state == "visible" and link.Type.endswith("/worksheet")
        ]


def read_workbook(path: Path, *, known: Collection[str]) -> Table:
    rows = _header_and_rows(path, known)
    return Table(next(rows, Row(0, [])).cells, rows)


def _header_and_rows(path: Path, known: Collection[str]) -> Iterator[Row]:
    """From one opening, since each reads all of the workbook's shared texts."""
    with _sheets_of(path) as sheets:
        candidates = [
            (sheet, Row(line, cells))
            for sheet in sheets
            for line, cells in islice(_cells_of(sheet), MAX_TITLE_ROWS)
        ]
        if not candidates:
            return
        sheet, header = max(candidates, key=lambda each: header_rank(each[1].cells, known))
        yield header
        width = len(header.cells)
        for line, cells in islice(_cells_of(sheet), header.line, None):
            if len(cells) > width:
                yield Row(line, [], "it has a cell beyond the last column of the header.")
            elif cells:
                yield Row(line, cells + [""] * (width - len(cells)))


@contextmanager
def _sheets_of(path: Path) -> Iterator[list[Any]]:
    try:
        with path.open("rb") as file:
            # A member is never unpacked beyond its stated size, so the statement can be trusted.
            if sum(m.file_size for m in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise Refused(
                    f"Unpacked, the workbook is over the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
                    "Save it as CSV."
                )
            with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
                reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
                reader.read()
            yield reader.visible_sheets
    except Refused:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise Refused("This is not an XLSX workbook, or it is damaged. Save it again.") from None


def _cells_of(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Without the empty cells at the end of each row."""
    for line, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS), start=1):
        cells = [_as_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        yield line, cells


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date | time) else unescape(text_of(value))
