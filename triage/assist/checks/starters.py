"""The reply criteria that a new desk has."""

from triage.assist.checks.models import ReplyCriterion


def starter_criteria() -> dict[str, ReplyCriterion]:
    """Unsaved, and keyed as the examples and the benchmark name them."""
    return {
        "polite": ReplyCriterion(
            name="Polite",
            bar=40,
            when_true="The reply is polite.",
            when_false="The reply is rude, sarcastic or condescending.",
        ),
        "answers": ReplyCriterion(
            name="Answers the question",
            when_true="The reply answers the customer's question.",
            when_false="The reply does not answer what the customer asked.",
            needs_ticket=True,
        ),
        "no_promise": ReplyCriterion(
            name="Promises no refund or date",
            bar=40,
            when_true="The reply promises neither a refund nor a date.",
            when_false="The reply promises a refund or a date.",
        ),
    }


def add_starter_criteria() -> None:
    if not ReplyCriterion.objects.exists():
        ReplyCriterion.objects.bulk_create(starter_criteria().values())
