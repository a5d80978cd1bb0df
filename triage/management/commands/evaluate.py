import json
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import track
from rich.table import Table

from judgments import Backend, JudgmentError, LocalBackend, Questions
from judgments.companion import with_companions
from triage.backends import get_backend
from triage.criteria.files import read_questions
from triage.errors import Refused
from triage.evaluation.figures import Figures, Judged, measure, none_caught
from triage.evaluation.rows import Row, read_rows
from triage.evaluation.training import split, starter_rows, teach

COLUMNS = {
    "rows": ("Rows", "d"),
    "accuracy": ("Right", ".1%"),
    "macro_f1": ("Macro-F1", ".1%"),
    "ece": ("ECE", ".3f"),
    "routed": ("Routed", ".1%"),
    "routed_error": ("Wrongly", ".1%"),
}


class Command(BaseCommand):
    help = "Measures the backend on a table of labelled texts. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--questions", type=Path, required=True, help="JSON: a map of questions")
        add("--test", type=Path, required=True, help="CSV: text, and a column for each question")
        add("--train", type=Path, help="a table of the same kind to learn from")
        add("--holdout", type=share, default=0, help="the share of --train to certify on")
        add("--target-error", type=share, default=0.05, help="among routed rows (default 0.05)")
        add("--no-examples", action="store_true", help="leave out the starter criteria's examples")
        add("--predictions", type=Path, help="where to write each test row's answers")
        add("--json", action="store_true", dest="as_json", help="print the figures as JSON")

    def handle(self, *, as_json: bool, **options: Any) -> None:
        try:
            report = self._evaluate(**options)
        except (Refused, JudgmentError, OSError) as error:
            raise CommandError(str(error)) from error
        if as_json:
            self.stdout.write(json.dumps(report, indent=2))
        else:
            self.stdout.write(_table(report, is_certified=bool(options["holdout"])))

    def _evaluate(
        self,
        *,
        questions: Path,
        test: Path,
        train: Path | None,
        holdout: float,
        target_error: float,
        no_examples: bool,
        predictions: Path | None,
        **_: Any,
    ) -> dict[str, Figures]:
        asked = with_companions(read_questions(questions.read_bytes()))
        rows = read_rows(test, asked)
        learning, held_out = split(read_rows(train, asked) if train else [], holdout)
        if holdout and not held_out:
            raise Refused("--holdout left no rows to certify on. It takes a share of --train.")
        if predictions:
            # A path that cannot be written should fail now, not after the whole run.
            predictions.touch()
        backend = _backend(asked, learning, [] if no_examples else starter_rows(asked))
        checked = _judge(backend, asked, _shown(held_out, "Certifying"))
        started = time.perf_counter()
        tested = _judge(backend, asked, _shown(rows, "Judging"))
        speed = {"ms_per_ticket": 1000 * (time.perf_counter() - started) / len(rows)}
        if predictions:
            predictions.write_text("".join(map(_prediction, tested)))
        return {
            key: figures | none_caught(key, tested) | speed
            for key in asked
            if (figures := measure(key, tested, checked, target_error))
        }


def share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise ArgumentTypeError("give a share between 0 and 1, such as 0.1")
    return float(text)


def _backend(questions: Questions, learning: list[Row], examples: list[Row]) -> Backend:
    backend = get_backend()
    if not isinstance(backend, LocalBackend):
        if learning:
            Console(stderr=True).print("A hosted backend does not learn from --train.")
        return backend
    backend.prepare()
    if rows := examples + learning:
        backend = teach(backend, questions, _shown(rows, "Learning"))
    # The first call loads the models, which is no part of the time per ticket.
    backend.ask(None, questions)
    return backend


def _judge(backend: Backend, questions: Questions, rows: Iterable[Row]) -> list[Judged]:
    return [Judged(backend.ask(row.state, questions).answers, row.answers) for row in rows]


def _shown(rows: Sequence[Row], doing: str) -> Iterable[Row]:
    console = Console(stderr=True)
    return track(rows, doing, console=console, transient=True, disable=not console.is_terminal)


def _prediction(row: Judged) -> str:
    answers = {key: answer.model_dump() for key, answer in row.answers.items()}
    return json.dumps({"answers": answers}) + "\n"


def _table(report: dict[str, Figures], *, is_certified: bool) -> str:
    table = Table("Question", *(title for title, _ in COLUMNS.values()), box=None, pad_edge=False)
    for key, figures in report.items():
        cells = ((figures[name], form) for name, (_, form) in COLUMNS.items())
        table.add_row(key, *("-" if each is None else format(each, form) for each, form in cells))
    console = Console(markup=False, highlight=False, width=120)
    with console.capture() as capture:
        console.print(table)
    basis = "certified on held-out rows" if is_certified else "picked in hindsight, not certified"
    speed = next(iter(report.values()))["ms_per_ticket"]
    return f"{capture.get()}\nThresholds are {basis}. A ticket took {speed:.0f} ms."
