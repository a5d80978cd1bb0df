"""`python -m judgments.local.compiler REPOSITORY REVISION FOLDER`

Prints the bytes downloaded so far, a line at a time. A failure's last line says what went wrong.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 type, which some checkpoints use.
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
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


def compile_model(repository: str, revision: str, folder: Path) -> None:
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(hf_hub_download(repository, name, revision=revision), folder / name)
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in BUILDERS:
        sys.exit(f"Its type is {config['model_type']}, not one of {', '.join(BUILDERS)}.")
    weights = hf_hub_download(
        repository, "model.safetensors", revision=revision, tqdm_class=PrintedProgress
    )
    graph = Graph(config, load_file(weights))
    graph.save(BUILDERS[config["model_type"]](graph), folder / "model.onnx")


if __name__ == "__main__":
    try:
        compile_model(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except LocalEntryNotFoundError:
        sys.exit("It is downloaded once from huggingface.co. Check the network, then try again.")
    except Exception as error:
        sys.exit(" ".join(f"{type(error).__name__}: {error}".split()))
