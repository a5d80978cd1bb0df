import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.desk import published, whereabouts
from triage.criteria.models import CriteriaVersion, Department

pytestmark = pytest.mark.django_db

TEAM = {"type": "choice", "criteria": {"returns": "Rückgaben für Schuhe", "shipping": None}}
FILE = json.dumps({"questions": {"team": TEAM}}, indent=2, ensure_ascii=False)


def dump():
    return json.loads(call_command("dump_criteria", stdout=StringIO()))


@pytest.fixture
def load(tmp_path):
    def load(content, *options):
        path = tmp_path / "criteria.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        call_command("load_criteria", path, *options, stderr=StringIO())

    return load


def test_a_new_database_has_the_starter_criteria():
    questions = dump()["questions"]
    assert {key: question["type"] for key, question in questions.items()} == {
        "department": "choice",
        "department_applies": "noul",
        "is_urgent": "noul",
        "frustration": "score",
        "is_spam": "noul",
    }
    assert list(questions["department"]["criteria"]) == ["billing", "technical", "sales", "account"]


def test_loading_a_dump_publishes_the_same_criteria(load):
    before = published()
    load(dump())
    assert (CriteriaVersion.objects.count(), published()) == (2, before)


def test_without_routing_the_first_choice_routes_and_gets_its_companion(load):
    load({"questions": {"team": TEAM, "channel": TEAM}})
    assert list(dump()["questions"]) == ["team", "team_applies", "channel"]
    assert [department.key for department in Department.objects.open()] == ["returns", "shipping"]


def test_the_companion_follows_the_departments_unless_the_admin_worded_it(load):
    file = dump()
    file["questions"]["department"]["criteria"]["legal"] = "Contracts"
    load(file)
    assert "Contracts" in json.dumps(dump()["questions"]["department_applies"])
    own = {"type": "noul", "instructions": "Is this from a customer?"}
    load({"questions": file["questions"] | {"department_applies": own}})
    assert dump()["questions"]["department_applies"] == own


def test_levels_keep_their_ids_when_reworded_or_when_one_is_added(load):
    ids, file = [level.id for level in published()["frustration"].options], dump()
    file["questions"]["frustration"]["criteria"][1] = "Annoyed"
    load(file)
    file["questions"]["frustration"]["criteria"].insert(0, "Delighted")
    load(file)
    assert [level.id for level in published()["frustration"].options][1:] == ids


def test_structured_wording_keeps_its_order(load):
    wording = {"zebra": "first", "ant": ["second"]}
    load({"questions": {"team": TEAM | {"instructions": wording}}})
    assert json.dumps(dump()["questions"]["team"]["instructions"]) == json.dumps(wording)


def test_tickets_of_retired_departments_go_where_told_or_to_review(load, judged):
    moved, unplaced = judged(), judged(department="sales")
    load(FILE.encode(), "--move", "billing=returns")
    assert (whereabouts(moved)[1], whereabouts(unplaced)[0]) == ("returns", "review")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_files_are_read_as_windows_saves_them(load, encoding):
    load(FILE.replace("\n", "\r\n").encode(encoding))
    assert published().department.options[0].description == "Rückgaben für Schuhe"


def test_nul_and_half_an_emoji_are_made_storable(load):
    load({"questions": {"team": TEAM | {"instructions": "Wh\0o? \ud83d"}}})
    assert published().department.instructions == "Who? \ufffd"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON.*line 1"),
        (b'{"questions": {\n"a": {},}}', "not valid JSON.*line 2"),
        (b"[" * 100_000, "not valid JSON"),
        (FILE.encode("cp1252"), "Save it as UTF-8"),
        (b'{"questions": {"a": {}, "a": {}}}', "“a” appears 2 times"),
        ([], 'an object with a "questions" key'),
        ({"team": TEAM}, 'an object with a "questions" key'),
        ({"questions": {}}, "questions: .*at least 1"),
        ({"questions": {"team": {"type": "pick"}}}, "questions.team: .*'choice'"),
        ({"questions": {"a": {"type": "noul", "instructions": "A?"}}}, "need a choice question"),
        ({"questions": {"team": TEAM}, "routing": {"department": "tean"}}, "“tean” is not one"),
        ({"questions": {"team": TEAM}, "routing": {"thresholds": {"tean": 0.5}}}, "“tean”"),
        ({"questions": {"team": TEAM}, "routing": {"thresholds": {"team": 60}}}, "equal to 1"),
        ({"questions": {"team": TEAM | {"criteria": {" ": "Blank"}}}}, "Each key in “Team”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_fault(load, content, message):
    with pytest.raises(CommandError, match=message):
        load(content)
    assert CriteriaVersion.objects.count() == 1


def test_a_missing_file_or_a_wrong_move_is_named(load, tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*absent"):
        call_command("load_criteria", tmp_path / "absent.json")
    with pytest.raises(CommandError, match="“legal” is not a department"):
        load(FILE.encode(), "--move", "billing=legal")


def test_accepted_errors_are_loaded_and_carry_over(load):
    file = dump()
    file["routing"] |= {"accepted_errors": {"department": 0.03}, "tighten": False}
    load(file)
    load({"questions": file["questions"]})
    routing = dump()["routing"]
    assert routing["accepted_errors"] == {"department": 0.03, "is_urgent": 0.1, "is_spam": 0.02}
    assert routing["tighten"] is False


@pytest.mark.parametrize("errors", [{"department": 0}, {"department": 5}, {"departmnet": 0.05}])
def test_an_impossible_or_misplaced_accepted_error_is_refused(load, errors):
    with pytest.raises(CommandError, match="accepted error"):
        load({"questions": dump()["questions"], "routing": {"accepted_errors": errors}})
