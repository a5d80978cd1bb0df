"""The one comparison that says whether an answer is sure enough to act on."""

from judgments.answers import Answer


def is_confident(answer: Answer, threshold: float) -> bool:
    """An answer that is exactly at the threshold meets it."""
    return answer.confidence >= threshold
