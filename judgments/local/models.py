"""The pretrained models, each pinned to a revision on the Hugging Face Hub."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Model:
    """A BERT or XLM-RoBERTa sentence encoder, or a DeBERTa-v3 entailment model.

    `megabytes` is the size of its download, and `pooling` is how an encoder sums up its tokens.
    """

    repository: str
    revision: str
    megabytes: int
    pooling: Literal["first", "mean"] = "first"

    @property
    def name(self) -> str:
        return f"{self.repository.rpartition('/')[2]}@{self.revision[:7]}"


ENCODER = Model(
    "ibm-granite/granite-embedding-107m-multilingual",
    "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    megabytes=223,
)
ENTAILMENT = Model(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    megabytes=378,
)

DOWNLOAD_MEGABYTES = ENCODER.megabytes + ENTAILMENT.megabytes
