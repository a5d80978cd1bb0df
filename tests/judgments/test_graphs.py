"""The compiled graphs against transformers in float32, from which the expected values come."""

import numpy as np
import pytest

from judgments.embeddings import unpack

pytestmark = pytest.mark.models

PAYOUTS = "Help! My payouts have been failing for 3 days."
VIEW = "What a lovely view from the hotel."
# The first eight numbers of each view.
EXPECTED = [
    [0.025, 0.095, 0.042, 0.027, 0.030, 0.042, 0.012, 0.014],
    [-0.071, 0.072, -0.025, 0.002, -0.009, -0.006, 0.046, -0.020],
    [-0.070, 0.058, -0.018, 0.001, -0.006, -0.009, 0.072, -0.020],
    [0.009, -0.017, -0.002, 0.025, 0.036, 0.008, 0.050, 0.010],
    [-0.041, 0.055, 0.000, 0.046, 0.053, -0.011, 0.013, 0.026],
]


def test_the_encoders_agree(local):
    (views,) = unpack([local.embed(f"{PAYOUTS} Die Auszahlung ist seit Tagen blockiert. 退款")])
    assert views[:, :8] == pytest.approx(np.array(EXPECTED), abs=0.008)


@pytest.mark.parametrize(
    ("text", "logit"),
    [(PAYOUTS, 4.24), (VIEW, -9.27), (f"{VIEW} " * 25 + PAYOUTS, -0.31)],
    ids=["holds", "fails", "far tokens"],
)
def test_entailment_agrees(local, text, logit):
    entailment = local._engine().entailment
    assert entailment.logit(text, "This message is urgent.") == pytest.approx(logit, abs=0.7)
