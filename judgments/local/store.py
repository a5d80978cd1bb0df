"""Keeps compiled models on disk, and fetches the ones that are missing."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from judgments.errors import BackendUnavailable
from judgments.local.damage import is_damaged
from judgments.local.models import Model

logger = logging.getLogger("judgments.local")

# Raise this when the compiler's output changes, so that old graphs are not used.
FORMAT = 3
# Compiling follows the download and takes a few seconds.
DOWNLOAD_SHARE = 0.95

ProgressCallback = Callable[[float], None]
Loaded = TypeVar("Loaded")


class ModelStore:
    """A model's folder appears by one rename, so it is either complete or absent."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def folder(self, model: Model) -> Path:
        return self._root / f"{model.repository.replace('/', '--')}-{model.revision}-v{FORMAT}"

    def has(self, model: Model) -> bool:
        return self.folder(model).is_dir()

    def load(self, model: Model, read: Callable[[Path], Loaded]) -> Loaded:
        """A model that cannot be read because its files are damaged is prepared again."""
        try:
            return read(self.folder(model))
        except Exception:
            self._discard_if_damaged(model)
        self.fetch([model], lambda share: None)
        return read(self.folder(model))

    def fetch(self, models: Sequence[Model], on_progress: ProgressCallback) -> None:
        with self._alone():
            for share in self._fetch_missing(models):
                on_progress(share)

    def _discard_if_damaged(self, model: Model) -> None:
        with self._alone():
            if self.has(model) and is_damaged(self.folder(model)):
                logger.warning("The model %s is damaged, and is prepared again.", model.repository)
                shutil.rmtree(self.folder(model))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        try:
            self._root.mkdir(parents=True, exist_ok=True)
            with FileLock(self._root / "prepare.lock"):
                yield
        except OSError as error:
            raise BackendUnavailable(f"Cannot keep the models in {self._root}: {error}") from error

    def _fetch_missing(self, models: Sequence[Model]) -> Iterator[float]:
        for abandoned in self._root.glob("unfinished-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        total, done = sum(model.megabytes for model in models), 0
        for model in models:
            if not self.has(model):
                for megabytes in self._fetch(model):
                    yield (done + DOWNLOAD_SHARE * min(megabytes, model.megabytes)) / total
            done += model.megabytes
            yield done / total

    def _fetch(self, model: Model) -> Iterator[float]:
        with tempfile.TemporaryDirectory(prefix="unfinished-", dir=self._root) as scratch:
            unfinished = Path(scratch, "model")
            unfinished.mkdir()
            yield from _run_compiler(model, unfinished)
            _write_through(unfinished)
            unfinished.rename(self.folder(model))


def _write_through(folder: Path) -> None:
    """Or a power cut could leave the new name without the bytes."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _run_compiler(model: Model, folder: Path) -> Iterator[float]:
    """Yields the megabytes downloaded so far."""
    # Celery's prefork children are daemons, to which `multiprocessing` refuses a child.
    command = [sys.executable, "-P", "-m", "judgments.local.compiler"]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    last_words = ""
    with subprocess.Popen(
        [*command, model.repository, model.revision, folder],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as compiler:
        for line in map(str.strip, compiler.stdout or ()):
            if line.isdecimal():
                yield int(line) / 1e6
            elif line:
                last_words = line
    if compiler.returncode != 0:
        cause = last_words or f"The compiler stopped with status {compiler.returncode}."
        raise BackendUnavailable(f"Could not prepare the model {model.repository}. {cause}")
