"""Runs `evaluate` on public sets, beside TF-IDF with logistic regression. Prints a line per run.

python -m benchmarks.accuracy DATA_FOLDER [RUN...]
"""

import argparse
import csv
import io
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import django
from django.core.management import call_command
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union


class Run(NamedTuple):
    folder: str
    train: str | None = "train.csv"
    holdout: float | None = None
    is_bare: bool = False


RUNS = {
    "banking77-0": Run("banking77", None),
    "banking77-5": Run("banking77", "train_5.csv"),
    "banking77-10": Run("banking77", "train_10.csv"),
    "banking77": Run("banking77"),
    "banking77-certified": Run("banking77", holdout=0.1),
    "clinc150-10": Run("clinc150", "train_10.csv"),
    "clinc150": Run("clinc150"),
    "cfpb-0": Run("cfpb", None),
    "cfpb-0-bare": Run("cfpb", None, is_bare=True),
    **{
        name: Run(name)
        for name in ("cfpb", "massive_de", "xsid_zh", "airline_mood", "sms_spam", "hint3_mattress")
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", nargs="*", help=f"default: all of {', '.join(RUNS)}")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")
    django.setup()
    for name in options.runs or RUNS:
        run = RUNS[name]
        folder = options.data / run.folder
        figures = evaluate(folder, run)
        if run.train and not run.holdout:
            figures["tfidf_accuracy"] = tfidf_accuracy(folder / run.train, folder / "test.csv")
        rounded = {key: figure and round(figure, 4) for key, figure in figures.items()}
        print(name, json.dumps(rounded), flush=True)


def evaluate(folder: Path, run: Run) -> dict[str, float]:
    questions = json.loads((folder / "questions.json").read_bytes())
    if run.is_bare:
        questions["label"]["criteria"] = dict.fromkeys(questions["label"]["criteria"])
    arguments = ["--json", f"--test={folder / 'test.csv'}"]
    arguments += [f"--train={folder / run.train}"] if run.train else []
    arguments += [f"--holdout={run.holdout}"] if run.holdout else []
    with tempfile.TemporaryDirectory() as scratch:
        asked = Path(scratch, "questions.json")
        asked.write_text(json.dumps(questions))
        call_command("evaluate", f"--questions={asked}", *arguments, stdout=(out := io.StringIO()))
    figures: dict[str, float] = json.loads(out.getvalue())["label"]
    return figures


def tfidf_accuracy(train: Path, test: Path) -> float:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_features=10_000),
        TfidfVectorizer(
            analyzer="char_wb", ngram_range=(1, 5), sublinear_tf=True, max_features=20_000
        ),
    )
    model = make_pipeline(features, LogisticRegression(C=20, max_iter=1000))
    return float(model.fit(*read_in_scope(train)).score(*read_in_scope(test)))


def read_in_scope(path: Path) -> tuple[list[str], list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] != "none"]
    return [row["text"] for row in rows], [row["label"] for row in rows]


if __name__ == "__main__":
    main()
