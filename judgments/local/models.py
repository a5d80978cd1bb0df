"""The pretrained models, each pinned to a revision on the Hugging Face Hub."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Model:
    """A DeBERTa-v3 entailment model, or the base of `Encoder`. `megabytes` is its download."""

    repository: str
    revision: str
    megabytes: int


@dataclass(frozen=True)
class Encoder(Model):
    """A BERT or XLM-RoBERTa sentence encoder with 384 dimensions.

    `sharpness` turns its cosine between a text and an option into a logit. `inner_layer` is read
    as well as the last, because it still holds the tone that the last layer has learned to ignore.
    """

    sharpness: float
    pooling: Literal["first", "mean"] = "mean"
    inner_layer: int | None = None
    prefix: str = ""


# The first encoder reads every language, and so also picks the passages of a long text.
ENCODERS = (
    Encoder(
        "ibm-granite/granite-embedding-107m-multilingual",
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
        megabytes=223,
        sharpness=18,
        pooling="first",
        inner_layer=3,
    ),
    Encoder(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        megabytes=91,
        sharpness=10,
    ),
    Encoder(
        "intfloat/e5-small-v2",
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        megabytes=134,
        sharpness=30,
        inner_layer=8,
        prefix="query: ",
    ),
)
ENTAILMENT = Model(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    megabytes=378,
)

DOWNLOAD_MEGABYTES = sum(model.megabytes for model in (*ENCODERS, ENTAILMENT))
