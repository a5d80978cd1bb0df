"""A Choice always names a winner, so "none of these" is a Noul of its own, asked beside it."""

from judgments.questions import Choice, Noul, Question, Questions, Wording
from judgments.wording import plain_text


def applies_key(key: str) -> str:
    return f"{key}_applies"


def applies_question(choice: Choice) -> Noul:
    """Lists the options again, because a hosted model sees one question at a time."""
    question = plain_text(choice.instructions, " ")
    purpose = f' They are the answers to "{question}"' if question else ""
    options = "\n".join(_option_line(key, wording) for key, wording in choice.criteria.items())
    return Noul(
        f"Does at least one of these options fit the text?{purpose}\n{options}",
        when_true="At least one of the options fits.",
        when_false="None of the options fits.",
    )


def with_companions(questions: Questions) -> dict[str, Question]:
    companions = {
        applies_key(key): applies_question(question)
        for key, question in questions.items()
        if isinstance(question, Choice) and applies_key(key) not in questions
    }
    return {**questions, **companions}


def without_companions(questions: Questions) -> dict[str, Question]:
    """The local backend answers a companion from its Choice, not from its wording."""
    keys = {applies_key(key) for key, each in questions.items() if isinstance(each, Choice)}
    return {
        key: question
        for key, question in questions.items()
        if not (key in keys and isinstance(question, Noul))
    }


def _option_line(key: str, wording: Wording | None) -> str:
    description = plain_text(wording, "; ")
    return f"- {key}: {description}" if description else f"- {key}"
