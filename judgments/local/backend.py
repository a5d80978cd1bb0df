"""`LocalBackend`: prepares the models, loads them when first asked, and answers."""

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from judgments.answers import Result
from judgments.backend import State, check_request
from judgments.local.models import ENCODER, ENTAILMENT, Model
from judgments.local.store import ModelStore, ProgressCallback
from judgments.questions import Questions

if TYPE_CHECKING:
    from judgments.local.engine import Engine


class LocalBackend:
    def __init__(
        self,
        *,
        cache_dir: Path | None = None,
        threads: int | None = None,
        encoder: Model = ENCODER,
        entailment: Model = ENTAILMENT,
    ) -> None:
        self._store = ModelStore(cache_dir or user_cache_path("triage") / "models")
        self._threads = threads
        self._models = [encoder, entailment]
        self._engines: dict[int, Engine] = {}
        self._loading = threading.Lock()

    @property
    def model(self) -> str:
        return "local-1"

    @property
    def is_prepared(self) -> bool:
        return all(self._store.has(model) for model in self._models)

    def prepare(self, on_progress: ProgressCallback | None = None) -> None:
        if not self.is_prepared:
            self._store.fetch(self._models, on_progress or (lambda share: None))

    def ask(self, state: State, questions: Questions) -> Result:
        check_request(state, questions)
        return Result(model=self.model, answers=self._engine().answer(state, questions))

    def _engine(self) -> "Engine":
        from judgments.local.engine import Engine

        with self._loading:
            if os.getpid() not in self._engines:
                self.prepare()
                folders = map(self._store.folder, self._models)
                self._engines[os.getpid()] = Engine(*folders, threads=self._threads)
            return self._engines[os.getpid()]
