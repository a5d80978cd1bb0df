"""Turns a ticket's embedding, or else its words, into a short vector of bytes."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judgments.embeddings import DIMENSIONS, Floats, unit, unpack
from triage.tickets.terms import is_unspaced, terms_in

# The multilingual view leads, since the English one finds all Chinese alike.
VIEW_WEIGHTS = (0.75, 0.25)
WIDTH = len(VIEW_WEIGHTS) * DIMENSIONS
STEM_LENGTH = 5
# Comparing this many at a time keeps their copy in floats under half a megabyte.
CHUNK = 128
WORDS = ""  # The encoder of a sketch that was made without an embedding.


class Cutoffs(NamedTuple):
    """The least cosines that count. An incident's go lower, since it needs many to be alike."""

    similar: float
    incident: tuple[float, ...]


def cutoffs_for(encoder: str) -> Cutoffs:
    """docs/measurements.md has what these find and miss."""
    return Cutoffs(0.3, (0.4, 0.3, 0.2)) if encoder == WORDS else Cutoffs(0.67, (0.78, 0.7, 0.63))


def sketch_meaning(embedding: bytes) -> bytes | None:
    """None for an embedding that does not have the views we read."""
    views, rest = divmod(len(embedding), 2 * DIMENSIONS)
    if rest or views < len(VIEW_WEIGHTS):
        return None
    first = unpack([embedding])[0, : len(VIEW_WEIGHTS)]
    return _as_bytes((first * np.sqrt(VIEW_WEIGHTS, dtype=np.float32)[:, None]).ravel())


def sketch_words(text: str) -> bytes:
    """Each word's stem is hashed to a place and a sign, so that collisions tend to cancel."""
    vector = np.zeros(WIDTH, np.float32)
    for stem, weight in {term[:STEM_LENGTH]: _weight(term) for term in terms_in(text)}.items():
        code = zlib.crc32(stem.encode())
        vector[code % WIDTH] += weight if code >> 31 else -weight
    return _as_bytes(vector)


def _weight(term: str) -> float:
    """In every language the commonest words are short, so length stands in for rarity."""
    letters = 3 * len(term) - 2 if is_unspaced(term) else min(len(term), 8)
    return math.sqrt(letters - 1)


def _as_bytes(vector: Floats) -> bytes:
    return bytes(np.rint(vector * 127 / max(abs(vector).max(), 1e-6)).astype(np.int8))


def likeness(some: Sequence[bytes], others: Sequence[bytes]) -> Floats:
    """The cosine of each of `some` with each of `others`."""
    rows, cosines = unit(_as_floats(some)), np.empty((len(some), len(others)), np.float32)
    for at in range(0, len(others), CHUNK):
        chunk = _as_floats(others[at : at + CHUNK])
        lengths = np.sqrt(np.einsum("ij,ij->i", chunk, chunk)).clip(min=1)
        # A matrix product would wake BLAS's threads, which then spin against the models'.
        cosines[:, at : at + CHUNK] = np.vecdot(rows[:, None], chunk) / lengths
    return cosines


def _as_floats(sketches: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(sketches), np.int8).reshape(-1, WIDTH).astype(np.float32)
