"""DeBERTa-v3 with a classifier: the token ids of a pair in, a logit for each label out.

Its attention adds two terms to BERT's, both of which depend on the distance between two tokens.
"""

from typing import NamedTuple

import numpy as np

from judgments.local.compiler.graph import Array, Graph


class Distances(NamedTuple):
    """`rows` are the rows of the distance table that this text needs. `picks` says, for each
    head and each pair of tokens, which of those rows applies."""

    rows: str
    picks: str


def build_classifier(graph: Graph) -> str:
    ids = graph.input("ids", "tokens")
    words = graph.look_up("deberta.embeddings.word_embeddings", ids)
    hidden = graph.normalise("deberta.embeddings.LayerNorm", words)
    distances = _distances(graph, ids)
    *layers, last = (
        f"deberta.encoder.layer.{index}" for index in range(graph.config["num_hidden_layers"])
    )
    for layer in layers:
        hidden = graph.finish_layer(layer, hidden, _attend(graph, layer, hidden, distances))
    # The classifier reads only the first token, so the last layer skips the others.
    attended = graph.first_row(_attend(graph, last, hidden, distances))
    summary = graph.finish_layer(last, graph.first_row(hidden), attended)
    return graph.linear("classifier", graph.op("Gelu", graph.linear("pooler.dense", summary)))


def _attend(graph: Graph, layer: str, hidden: str, distances: Distances) -> str:
    name = f"{layer}.attention.self"
    queries, keys, values = (
        graph.split_heads(graph.linear(f"{name}.{part}_proj", hidden))
        for part in ("query", "key", "value")
    )
    distance_queries, distance_keys = (
        graph.op("Gather", _project_distances(graph, f"{name}.{part}_proj"), distances.rows, axis=1)
        for part in ("query", "key")
    )
    scores = graph.op(
        "Sum",
        graph.dot(queries, keys),
        graph.op("GatherElements", graph.dot(queries, distance_keys), distances.picks, axis=2),
        graph.op("GatherElements", graph.dot(distance_queries, keys), distances.picks, axis=1),
    )
    return graph.attend(scores, values, terms=3)


def _project_distances(graph: Graph, name: str) -> Array:
    """The distance table as one layer sees it. No text changes it, so it is worked out here."""
    table = graph.weight("deberta.encoder.rel_embeddings.weight")
    table -= table.mean(axis=1, keepdims=True)
    table /= np.sqrt(table.var(axis=1, keepdims=True) + graph.config["layer_norm_eps"])
    table *= graph.weight("deberta.encoder.LayerNorm.weight")
    table += graph.weight("deberta.encoder.LayerNorm.bias")
    projected: Array = table @ graph.weight(f"{name}.weight").T + graph.weight(f"{name}.bias")
    return projected.reshape(len(table), graph.heads, graph.head_size).transpose(1, 0, 2)


def _distances(graph: Graph, ids: str) -> Distances:
    length = graph.op("Shape", ids)
    square = graph.op("Concat", length, length, axis=0)
    table = _distance_rows(
        graph.config["max_position_embeddings"], graph.config["position_buckets"]
    )
    rows = graph.op("Slice", table, np.array([0, 0], np.int64), square)
    lowest, highest = (graph.op(kind, rows, keepdims=0) for kind in ("ReduceMin", "ReduceMax"))
    one = np.array(1, np.int64)
    for_each_head = graph.op("Concat", np.array([graph.heads], np.int64), square, axis=0)
    return Distances(
        rows=graph.op("Range", lowest, graph.op("Add", highest, one), one),
        picks=graph.op("Expand", graph.op("Sub", rows, lowest), for_each_head),
    )


def _distance_rows(longest: int, buckets: int) -> Array:
    """Near tokens get a row for each distance. Far ones share rows, on a logarithmic scale."""
    signed = np.subtract.outer(np.arange(longest), np.arange(longest))
    distance, near = np.abs(signed), buckets // 2
    stretch = np.log(distance.clip(min=near) / near) / np.log((longest - 1) / near)
    bucket = np.minimum(distance, near) + np.ceil(stretch * (near - 1))
    rows: Array = (np.sign(signed) * bucket + buckets).clip(0, 2 * buckets - 1)
    return rows.astype(np.int64)
