"""`python -m judgments.local.compiler REPOSITORY REVISION FOLDER`

Prints the bytes downloaded so far, a line at a time. A failure's last line says what went wrong.
"""

import errno
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 type, which some checkpoints use.
from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from tqdm import tqdm

from judgments.local.compiler.bert import build_encoder
from judgments.local.compiler.deberta import build_classifier
from judgments.local.compiler.graph import Graph

BUILDERS = {"bert": build_encoder, "xlm-roberta": build_encoder, "deberta-v2": build_classifier}


class PrintedProgress(tqdm):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(total=options.get("total"), initial=options.get("initial", 0))

    def display(self, *args: Any, **options: Any) -> None:
        print(int(self.n), flush=True)


def download(repository: str, revision: str, name: str, **options: Any) -> Path:
    """The hub's cache never checks a file that it has, so one that was cut short is removed."""
    path = Path(hf_hub_download(repository, name, revision=revision, **options))
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        else:
            safe_open(path, "numpy")
    except (ValueError, SafetensorError):
        path.resolve().unlink()
        return Path(hf_hub_download(repository, name, revision=revision, **options))
    return path


def explain(error: Exception, folder: Path) -> str:
    if isinstance(error, LocalEntryNotFoundError):
        return "It is downloaded once from huggingface.co. Check the network, then try again."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full. Make room for {constants.HF_HUB_CACHE} and {folder.parents[1]}."
    return " ".join(f"{type(error).__name__}: {error}".split())


def compile_model(repository: str, revision: str, folder: Path) -> None:
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(download(repository, revision, name), folder / name)
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in BUILDERS:
        sys.exit(f"Its type is {config['model_type']}, not one of {', '.join(BUILDERS)}.")
    weights = download(repository, revision, "model.safetensors", tqdm_class=PrintedProgress)
    graph = Graph(config, load_file(weights))
    graph.save(BUILDERS[config["model_type"]](graph), folder / "model.onnx")


if __name__ == "__main__":
    try:
        compile_model(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        sys.exit(explain(error, Path(sys.argv[3])))
