"""BERT and XLM-RoBERTa: token ids in, vectors for the whole text out."""

import numpy as np

from judgments.local.compiler.graph import Graph


def build_encoder(graph: Graph) -> str:
    """Row 0 is the last layer's first token. Row n is the mean of the tokens after n layers."""
    hidden = _embed(graph, graph.input("ids", "tokens"))
    means = []
    for index in range(graph.config["num_hidden_layers"]):
        hidden = _layer(graph, f"encoder.layer.{index}", hidden)
        means.append(graph.op("ReduceMean", hidden, np.array([0], np.int64)))
    return graph.op("Concat", graph.first_row(hidden), *means, axis=0)


def _embed(graph: Graph, ids: str) -> str:
    # RoBERTa numbers its positions from just after the padding token.
    first = graph.config["pad_token_id"] + 1 if "roberta" in graph.config["model_type"] else 0
    positions = graph.weight("embeddings.position_embeddings.weight")[first:]
    positions += graph.weight("embeddings.token_type_embeddings.weight")[0]
    used = graph.op("Slice", positions, np.array([0], np.int64), graph.op("Shape", ids))
    words = graph.look_up("embeddings.word_embeddings", ids)
    return graph.normalise("embeddings.LayerNorm", graph.op("Add", words, used))


def _layer(graph: Graph, layer: str, hidden: str) -> str:
    queries, keys, values = (
        graph.split_heads(graph.linear(f"{layer}.attention.self.{part}", hidden))
        for part in ("query", "key", "value")
    )
    return graph.finish_layer(layer, hidden, graph.attend(graph.dot(queries, keys), values))
