"""Times the starter criteria beside transformers' zero-shot pipeline with bart-large-mnli.

python -m benchmarks.speed DATA_FOLDER [--tickets 12]
"""

import argparse
import csv
import os
import random
import time
from collections.abc import Callable
from pathlib import Path

import django
from transformers import pipeline

from judgments import Choice, LocalBackend, Noul, Question, Questions
from judgments.companion import without_companions
from judgments.local.statements import level_statements, noul_statements, option_texts
from judgments.tickets import ticket_state

SHORT_TICKETS = Path(__file__).parent / "data" / "starter_test.csv"

Judge = Callable[[str], object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tickets", type=int, default=12)
    options = parser.parse_args()
    judges = make_judges()
    print("| Mean time for a ticket |", " | ".join(judges), "|")
    print("|---|" + "--:|" * len(judges))
    for name, path in ("Short", SHORT_TICKETS), ("Mail", options.data / "emails" / "tickets.csv"):
        texts = sample(path, options.tickets)
        peer, *ours = (milliseconds(judge, texts) for judge in judges.values())
        cells = (f"{each:.0f} ms, {peer / each:.0f} times faster" for each in ours)
        print(f"| {name} | {peer:,.0f} ms |", " | ".join(cells), "|", flush=True)


def make_judges() -> dict[str, Judge]:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")
    django.setup()
    from triage.criteria.files import STARTER, read_criteria
    from triage.evaluation.training import starter_rows, teach

    questions = read_criteria(STARTER.read_bytes()).questions
    untaught = LocalBackend()
    taught = teach(untaught, questions, starter_rows(questions))
    return {
        "bart-large-mnli": make_peer(without_companions(questions)),
        "As installed (learned)": lambda text: taught.ask(text, questions),
        "From wording alone": lambda text: untaught.ask(text, questions),
    }


def make_peer(questions: Questions) -> Judge:
    """One batch holds every statement, which is the pipeline's quickest way."""
    classify = pipeline("zero-shot-classification", "facebook/bart-large-mnli", device="cpu")
    labels = [label for question in questions.values() for label in statements(question)]
    return lambda text: classify(
        text, labels, hypothesis_template="{}", multi_label=True, batch_size=len(labels)
    )


def statements(question: Question) -> list[str]:
    if isinstance(question, Choice):
        return list(option_texts(question))
    if isinstance(question, Noul):
        return [noul_statements(question)[0]]
    return level_statements(question)


def sample(path: Path, count: int) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = random.Random(0).sample(list(csv.DictReader(file)), count)
    return [ticket_state(row["subject"], row["body"]) for row in rows]


def milliseconds(judge: Judge, texts: list[str]) -> float:
    judge("A first call loads what is needed.")
    started = time.perf_counter()
    for text in texts:
        judge(text)
    return 1000 * (time.perf_counter() - started) / len(texts)


if __name__ == "__main__":
    main()
