"""The backup file: lines of JSON in one Zstandard frame, whose checksum covers them all.

The first line is the `Header`. Then come each table's rows, one array a line, and an empty line.
"""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from io import BufferedIOBase, BufferedWriter
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from triage.errors import Refused

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMAT = 1
OPENING = b'{"triage_backup":'
BLOCK_BYTES = 2**20
NEWER = "A newer release of Triage made this backup. Restore it with that release or a later one."
ALTERED = "This backup is not as Triage wrote it. Nothing was changed."

Row = Sequence[Any]


class Table(BaseModel):
    """`columns` has each column's kind of field. `last_id` is the highest that was ever given."""

    name: str
    key: str
    columns: dict[str, str]
    last_id: int | None = None


class Header(BaseModel):
    triage_backup: int = FORMAT
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: list[Table]


@contextmanager
def writing(path: Path, header: Header, *, overwrite: bool) -> Iterator[IO[bytes]]:
    """The file takes its name only once it is whole and on the disk."""
    _require_free(path, overwrite=overwrite)
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".partial")
    options: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}
    try:
        with os.fdopen(descriptor, "wb") as file:
            with BufferedWriter(zstd.ZstdFile(file, "w", options=options), BLOCK_BYTES) as lines:
                lines.write(to_json(header) + b"\n")
                yield lines
            file.flush()
            os.fsync(descriptor)
        _require_free(path, overwrite=overwrite)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def _require_free(path: Path, *, overwrite: bool) -> None:
    if path.exists() and not _is_backup(path):
        raise Refused(f"{path} exists and is not a backup. Choose another name.")
    if path.exists() and not overwrite:
        raise Refused(f"{path} exists. Choose another name, or add --overwrite.")


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zstd.ZstdFile(path) as lines:
            return bool(lines.read(len(OPENING)) == OPENING)
    except (zstd.ZstdError, EOFError):
        return False


def write_rows(lines: IO[bytes], rows: Iterable[Row]) -> int:
    count = 0
    for row in rows:
        lines.write(to_json(row) + b"\n")
        count += 1
    lines.write(b"\n")
    return count


@contextmanager
def reading(path: Path) -> Iterator[tuple[Header, BufferedIOBase]]:
    """Reads the file through first, so that nothing is done on the strength of a damaged one."""
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    if not _is_backup(path):
        raise Refused(f"{path} is not a backup of Triage, or is damaged.")
    try:
        with zstd.ZstdFile(path) as lines:
            while lines.read(BLOCK_BYTES):
                pass
            lines.seek(0)
            yield _header(lines.readline()), lines
    except (zstd.ZstdError, EOFError):
        raise Refused(f"{path} is damaged or cut short. Nothing was changed.") from None


def _header(line: bytes) -> Header:
    try:
        if from_json(line)["triage_backup"] != FORMAT:
            raise Refused(NEWER)
        return Header.model_validate_json(line)
    except ValueError:
        raise Refused(ALTERED) from None


def read_rows(lines: BufferedIOBase) -> Iterator[Row]:
    """The next table's."""
    while (line := lines.readline()) != b"\n":
        if not line.endswith(b"\n"):
            raise EOFError
        try:
            yield from_json(line)
        except ValueError:
            raise Refused(ALTERED) from None
