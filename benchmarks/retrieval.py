"""How well suggestions are found: by words, by meaning, and by both, which is the default.

    python -m benchmarks.retrieval DATA [--cache FOLDER] [--tuning] [--rerank]

The weights and cut-offs were chosen with --tuning, which searches Banking77's training rows for
each other, and asks the "tuning" queries of data/articles.json.
"""

import argparse
import csv
import json
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.web import set_up_django
from judgments import LocalBackend, rerank
from triage.assist.knowledge.ranking import (
    FOR_ARTICLES,
    FOR_TICKETS,
    SHORTLIST,
    Balance,
    Text,
    rank,
    stems_of,
)
from triage.similarity.sketching import likeness, sketch_meaning, sketch_words

WAYS = ("Words", "Embeddings", "Default")
RERANKED_QUERIES, RERANKED_TEXTS = 100, 5


@dataclass
class Rows:
    """A label is the text's intent or article, and None when nothing fits."""

    wordings: list[str]
    labels: list[str | None]
    sketches: list[bytes]

    def text(self, at: int, way: str) -> Text:
        stems = "" if way == "Embeddings" else stems_of(self.wordings[at])
        return Text(stems, None if way == "Words" else self.sketches[at])

    def sketches_for(self, way: str) -> list[bytes]:
        return list(map(sketch_words, self.wordings)) if way == "Words" else self.sketches


def embedded(pairs: list[tuple], backend: LocalBackend, cache: Path | None = None) -> Rows:
    wordings, labels = map(list, zip(*pairs, strict=True))
    if cache and cache.exists():
        embeddings = np.load(cache)
    else:
        embeddings = np.array([np.frombuffer(backend.embed(each), np.uint8) for each in wordings])
        if cache:
            np.save(cache, embeddings)
    return Rows(wordings, labels, [sketch_meaning(row.tobytes()) for row in embeddings])


def search(queries: Rows, known: Rows, way: str, balance: Balance, shortlist: int) -> list[tuple]:
    """For each query, the shortlist in order, and whether anything in it would be shown."""
    texts = [known.text(at, way) for at in range(len(known.labels))]
    uncut, found = Balance(balance.words_weight, -1, -1, np.inf), []
    for at, cosines in enumerate(likeness(queries.sketches_for(way), known.sketches_for(way))):
        if queries is known:
            cosines[at] = -1
        places, query = np.argsort(-cosines, kind="stable")[:shortlist], queries.text(at, way)
        some = [texts[place] for place in places]
        found.append((places[rank(query, some, uncut)], bool(rank(query, some, balance))))
    return found


def report(name: str, queries: Rows, known: Rows, found: list[tuple], *, distinct: bool) -> None:
    hits, silent, rightly_silent = [], [], []
    for label, (places, is_shown) in zip(queries.labels, found, strict=True):
        labels = [known.labels[place] for place in places]
        labels = list(dict.fromkeys(labels)) if distinct else labels
        if label:
            hits.append((label in labels[:1], label in labels[:3]))
        (silent if label else rightly_silent).append(not is_shown)
    first, three = np.mean(hits, axis=0)
    rightly = f"{sum(rightly_silent)} of {len(rightly_silent)}" if rightly_silent else ""
    print(f"| {name} | {first:.1%} | {three:.1%} | {sum(silent)} of {len(silent):,} | {rightly} |")


def report_reranking(queries: Rows, known: Rows, found: list[tuple], backend: LocalBackend) -> None:
    asked = [at for at, label in enumerate(queries.labels) if label][:RERANKED_QUERIES]
    before, after, started = 0, 0, time.process_time()
    for at in asked:
        places = found[at][0][:RERANKED_TEXTS]
        best, *_ = rerank(backend, queries.wordings[at], [known.wordings[each] for each in places])
        before += known.labels[places[0]] == queries.labels[at]
        after += known.labels[places[best.position]] == queries.labels[at]
    each = (time.process_time() - started) / len(asked)
    print(f"\nRight at 1 of {len(asked)}: {before}, and reranked {after}, at {each:.1f} s of CPU")


def banking(options: argparse.Namespace, backend: LocalBackend) -> tuple[Rows, Rows]:
    def read(part: str) -> Rows:
        path = options.data / "banking77" / f"{part}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            pairs = [(row["text"].strip(), row["label"]) for row in csv.DictReader(file)]
        return embedded(pairs, backend, options.cache and options.cache / f"banking77-{part}.npy")

    known = read("train")
    return known if options.tuning else read("test"), known


def articles(options: argparse.Namespace, backend: LocalBackend) -> tuple[Rows, Rows]:
    from triage.assist.knowledge.articles import split  # Its models need Django to be set up.

    data = json.loads((Path(__file__).parent / "data" / "articles.json").read_bytes())
    passages = [(p.wording, each["title"]) for each in data["articles"] for p in split(**each)]
    asked = data["tuning" if options.tuning else "test"]
    queries = [(each["query"], each["article"]) for each in asked]
    return embedded(queries, backend), embedded(passages, backend)


def measure(options: argparse.Namespace) -> None:
    backend = LocalBackend(threads=1)
    for read, balance in ((articles, FOR_ARTICLES), (banking, FOR_TICKETS)):
        queries, known = read(options, backend)
        shortlist = len(known.labels) if read is articles else SHORTLIST
        print(f"\n| {read.__name__} | At 1 | At 3 | Nothing, wrongly | Nothing, rightly |")
        print("|---|--:|--:|--:|--:|")
        for way in WAYS:
            found = search(queries, known, way, balance, shortlist)
            report(way, queries, known, found, distinct=read is articles)
        if options.rerank:
            report_reranking(queries, known, found, backend)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps Banking77's embeddings")
    parser.add_argument("--tuning", action="store_true", help="read no held-out row")
    parser.add_argument("--rerank", action="store_true", help="also try judgments.rerank")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        set_up_django(folder, database_url="")
        measure(options)


if __name__ == "__main__":
    main()
