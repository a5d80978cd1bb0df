"""Learns from people's answers: kernel ridge regression on embeddings, then calibration."""

from judgments.learning.examples import Example
from judgments.learning.fitting import Fit
from judgments.learning.learned import Learned

__all__ = ["Example", "Fit", "Learned"]
