"""A fitted model: plain arrays and JSON, with no text of any example."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import BaseModel
from safetensors import numpy as safetensors

from judgments.embeddings import Floats
from judgments.learning.kernel import centred
from judgments.questions import Choice, Question


class Head(BaseModel):
    """What was learned about one question. `counts` has the labels for each of its outcomes."""

    question: Question
    counts: list[int]
    emphasis: list[float]
    score_weight: float
    similarity_weight: float
    fit_boundary: float
    fit_slope: float

    def serves(self, question: Question) -> bool:
        """An option keeps its key when reworded. A reworded noul or scale may mean anything."""
        both_choices = isinstance(question, Choice) and isinstance(self.question, Choice)
        return both_choices or question == self.question


class Learned:
    """`arrays` has the `centre`, the `landmarks`, and each head's `weights/` and `targets/`."""

    def __init__(
        self, encoder: str, heads: Mapping[str, Head], arrays: Mapping[str, np.ndarray[Any, Any]]
    ) -> None:
        self.encoder = encoder
        self.heads = heads
        self.arrays = arrays

    @cached_property
    def name(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:8]

    def cosines(self, embedding: Floats) -> Floats:
        """How close a text is to each landmark, in each view."""
        # A matrix product would wake BLAS's threads, which then spin against the models'.
        cosines: Floats = np.vecdot(self._views, centred(embedding, self.arrays["centre"]))
        return cosines

    def to_bytes(self) -> bytes:
        heads = {key: head.model_dump() for key, head in self.heads.items()}
        about = json.dumps({"encoder": self.encoder, "heads": heads}).encode()
        return safetensors.save({**self.arrays, "about": np.frombuffer(about, np.uint8)})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = safetensors.load(bytes(stored))
        about = json.loads(arrays.pop("about").tobytes())
        heads = {key: Head.model_validate(head) for key, head in about["heads"].items()}
        return cls(about["encoder"], heads, arrays)

    @cached_property
    def _views(self) -> Floats:
        return centred(self.arrays["landmarks"].astype(np.float32), self.arrays["centre"])
