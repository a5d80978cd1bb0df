"""An embedding is a few views of one text, each a unit vector. It is stored in half precision."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

DIMENSIONS = 384


def pack(views: Floats) -> bytes:
    return views.astype("<f2").tobytes()


def unpack(embeddings: Sequence[bytes]) -> Floats:
    """Gives an array of texts by views by dimensions."""
    halves = np.frombuffer(b"".join(embeddings), "<f2")
    return halves.reshape(len(embeddings), -1, DIMENSIONS).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)
    return scaled
