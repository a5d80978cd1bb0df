import json

import pytest
from django.core.management import CommandError, call_command

from judgments import FakeBackend, parse_questions
from judgments.companion import with_companions
from triage.criteria.files import STARTER, read_questions
from triage.evaluation.figures import Judged, measure
from triage.evaluation.rows import Row
from triage.evaluation.training import split, starter_rows

TEAM = {"team": {"type": "choice", "criteria": {"billing": "Refunds", "technical": "Bugs"}}}
TEST = "text,team\nPlease refund my payment.,billing\nThe app crashes with an error.,technical\n"


@pytest.fixture
def evaluate(tmp_path, capsys, settings):
    settings.BACKEND = "local"

    def run(*arguments, **tables):
        for name, content in {"questions": json.dumps(TEAM), "test": TEST, **tables}.items():
            (tmp_path / name).write_text(content)
            arguments += (f"--{name}={tmp_path / name}",)
        call_command("evaluate", *arguments)
        return capsys.readouterr().out

    return run


@pytest.mark.models
def test_it_reports_figures_and_writes_predictions_with_no_database(evaluate, tmp_path):
    out = tmp_path / "out.jsonl"
    figures = json.loads(evaluate("--json", f"--predictions={out}"))["team"]
    assert (figures["accuracy"], figures["macro_f1"], figures["routed"]) == (1, 1, 1)
    assert {"ece", "ms_per_ticket"} <= figures.keys()
    answers = [json.loads(line)["answers"] for line in out.read_text().splitlines()]
    assert [each["team"]["choice"] for each in answers] == ["billing", "technical"]
    assert answers[0]["team_applies"]["type"] == "noul"


@pytest.mark.models
def test_it_learns_from_the_training_table(evaluate):
    swapped = TEST.replace("billing", "@").replace("technical", "billing").replace("@", "technical")
    assert "100.0%" in evaluate(test=swapped, train=swapped).splitlines()[1]
    assert json.loads(evaluate("--json", test=swapped))["team"]["accuracy"] == 0


@pytest.mark.parametrize(
    ("arguments", "tables", "message"),
    [
        (["--holdout=0.5"], {}, "share of --train"),
        (["--holdout=20"], {}, "between 0 and 1"),
        (["--train=absent.csv"], {}, "Cannot read absent.csv"),
        ([], {"questions": "{"}, "not valid JSON"),
        ([], {"questions": '{"a": {"type": "essay"}}'}, "questions are not valid"),
    ],
)
def test_bad_input_is_refused_before_any_model_runs(evaluate, arguments, tables, message):
    with pytest.raises(CommandError, match=message):
        evaluate(*arguments, **tables)


def judged(share, truth, fits=1.0):
    backend = FakeBackend(team={"billing": share, "technical": 1 - share}, team_applies=fits)
    answers = backend.ask("", with_companions(parse_questions(TEAM))).answers
    return Judged(answers, {"team": truth} if truth else {"team_applies": "false"})


def test_a_routed_none_row_is_a_mistake_and_a_flagged_row_is_not_routed():
    rows = [judged(0.9, "billing"), judged(0.9, None), judged(0.9, "billing", fits=0.1)]
    figures = measure("team", rows, [], target=0.5)
    assert (figures["accuracy"], figures["routed"], figures["routed_error"]) == (1, 0.5, 0.5)


def test_held_out_rows_alone_set_a_certified_threshold():
    tested = [judged(0.9, "technical")]
    assert measure("team", tested, [judged(0.9, "billing")] * 100, 0.05)["routed_error"] == 1
    assert measure("team", tested, [judged(0.9, "billing")] * 10, 0.05)["routed"] == 0


def test_copies_of_a_text_fall_on_one_side_of_the_split():
    rows = [Row(text, {}) for n in range(500) for text in (f"text {n}", f"TEXT  {n}")]
    learning, held_out = ({row.state.split()[1] for row in side} for side in split(rows, 0.2))
    assert learning.isdisjoint(held_out)
    assert 70 < len(held_out) < 130


def test_only_unchanged_starter_criteria_get_the_starter_examples():
    starter = read_questions(STARTER.read_bytes())
    asked = {"is_spam": starter["is_spam"], "is_urgent": starter["is_spam"]}
    assert {key for row in starter_rows(asked) for key in row.answers} == {"is_spam"}
    assert starter_rows(parse_questions(TEAM)) == []
