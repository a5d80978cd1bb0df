"""Times a refit from stored embeddings, and notes its peak memory, as the labels grow.

python -m benchmarks.refit [--sizes 1000 10000 100000]

The embeddings are random, because the work does not depend on what they say.
"""

import argparse
import time
import tracemalloc

import numpy as np

from judgments import Choice, LocalBackend
from judgments.embeddings import pack, unit, unpack
from judgments.learning import Example

OPTIONS = 77


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    sizes = parser.parse_args().sizes
    backend, random = LocalBackend(), np.random.default_rng(0)
    questions = {"topic": Choice("Which topic?", dict.fromkeys(map(str, range(OPTIONS))))}
    backend.learn(questions, [])
    shape = unpack([backend.embed("")])[0].shape
    print("| Labels | Refit | Its peak memory | Stored embeddings |\n|--:|--:|--:|--:|")
    for size in sizes:
        examples = [
            Example(pack(unit(random.standard_normal(shape, "f"))), {"topic": str(n % OPTIONS)})
            for n in range(size)
        ]
        tracemalloc.start()
        started = time.perf_counter()
        backend.learn(questions, examples)
        seconds, peak = time.perf_counter() - started, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        stored = size * len(examples[0].embedding)
        print(f"| {size:,} | {seconds:.1f} s | {peak / 1e6:.0f} MB | {stored / 1e6:.0f} MB |")


if __name__ == "__main__":
    main()
