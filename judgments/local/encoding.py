"""Turns a text into its embedding, and compares embeddings with a Choice's options."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from judgments.embeddings import Floats, unit
from judgments.local.models import Encoder
from judgments.local.runtime import MAX_TOKENS, Network


class Encoders:
    """The encoders are too small to split over cores, so whole runs go side by side."""

    def __init__(self, networks: Mapping[Encoder, Network], threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="encoder")
        self._networks = dict(networks)
        self._multilingual = next(iter(networks))
        self._describe = lru_cache(maxsize=4096)(self._describe_option)
        self.describe = lru_cache(maxsize=16)(self._describe_options)

    def embed(self, text: str) -> Floats:
        """Each encoder's last layer, then the inner layers."""
        return self.start_embedding(text)()

    def start_embedding(self, text: str) -> Callable[[], Floats]:
        """Gives a function that waits for the embedding."""
        # The last encoder is the slowest, so it starts first.
        started = [self._pool.submit(self._run, each, text) for each in reversed(self._networks)]
        return lambda: _as_views([run.result() for run in reversed(started)])

    def gists(self, texts: Sequence[str]) -> Floats:
        """One view of each text, for a quarter of the work."""
        runs = self._pool.map(lambda text: self._run(self._multilingual, text), texts)
        return unit(np.array([run[0] for run in runs]))

    def count_tokens(self, text: str) -> int:
        return len(self._networks[self._multilingual].tokenize(text))

    def _run(self, encoder: Encoder, text: str) -> Floats:
        network = self._networks[encoder]
        rows = network.run(network.tokenize(encoder.prefix + text)[:MAX_TOKENS])
        last = 0 if encoder.pooling == "first" else -1
        return rows[[last, encoder.inner_layer] if encoder.inner_layer else [last]]

    def _describe_options(self, options: tuple[str, ...]) -> Floats:
        """A row for each option, whose product with a flat embedding is the option's logit."""
        return np.array([self._describe(option) for option in options])

    def _describe_option(self, option: str) -> Floats:
        views = self.embed(option)
        sharpness = np.zeros((len(views), 1), np.float32)
        sharpness[: len(self._networks), 0] = [encoder.sharpness for encoder in self._networks]
        return (views * sharpness).ravel()


def _as_views(runs: Sequence[Floats]) -> Floats:
    return unit(np.array([run[0] for run in runs] + [view for run in runs for view in run[1:]]))
