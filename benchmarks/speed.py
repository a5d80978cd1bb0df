"""Times the starter criteria beside transformers' zero-shot pipeline with bart-large-mnli.

python -m benchmarks.speed DATA_FOLDER PEER_PYTHON [--tickets 12]

PEER_PYTHON has torch and transformers, which needs an older tokenizers than Triage does.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import time
from pathlib import Path

import django

from judgments import Choice, LocalBackend, Noul, Question, Questions
from judgments.companion import without_companions
from judgments.local.statements import level_statements, noul_statements, option_texts
from judgments.tickets import ticket_state

SHORT_TICKETS = Path(__file__).parent / "data" / "starter_test.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--tickets", type=int, default=12)
    options = parser.parse_args()
    questions, backends = set_up()
    print("| Mean time for a ticket | bart-large-mnli | As installed | From wording alone |")
    print("|---|--:|--:|--:|")
    for name, path in ("Short", SHORT_TICKETS), ("Mail", options.data / "emails" / "tickets.csv"):
        texts = sample(path, options.tickets)
        peer = time_peer(options.peer_python, questions, texts)
        ours = (time_backend(backend, questions, texts) for backend in backends)
        cells = (f"{each:,.0f} ms, {peer / each:.0f} times faster" for each in ours)
        print(f"| {name} | {peer:,.0f} ms |", " | ".join(cells), "|", flush=True)


def set_up() -> tuple[Questions, list[LocalBackend]]:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")
    django.setup()
    from triage.criteria.files import STARTER, read_criteria
    from triage.evaluation.training import starter_rows, teach

    questions = read_criteria(STARTER.read_bytes()).questions
    untaught = LocalBackend()
    return questions, [teach(untaught, questions, starter_rows(questions)), untaught]


def time_peer(python: str, questions: Questions, texts: list[str]) -> float:
    asked = [each for one in without_companions(questions).values() for each in statements(one)]
    job = json.dumps({"statements": asked, "texts": texts})
    peer = Path(__file__).with_name("peer.py")
    return float(subprocess.check_output([python, peer], input=job, text=True))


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


def time_backend(backend: LocalBackend, questions: Questions, texts: list[str]) -> float:
    backend.ask("A first call loads what is needed.", questions)
    started = time.perf_counter()
    for text in texts:
        backend.ask(text, questions)
    return 1000 * (time.perf_counter() - started) / len(texts)


if __name__ == "__main__":
    main()
