"""Finds a compiled model that was cut short, as by a copy to another machine that did not end."""

import json
from pathlib import Path


def is_damaged(folder: Path) -> bool:
    # Only a model that has failed to load is worth these imports.
    import onnx
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

    try:
        json.loads((folder / "tokenizer.json").read_bytes())
        graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
        size = (folder / "weights.bin").stat().st_size
    except (FileNotFoundError, ValueError, DecodeError):
        return True
    places = [{part.key: part.value for part in each.external_data} for each in graph.initializer]
    ends = [int(place["offset"]) + int(place["length"]) for place in places if place]
    return not ends or max(ends) > size
