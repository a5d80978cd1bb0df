import pytest

import judgments
from judgments import (
    Choice,
    FakeBackend,
    InvalidRequest,
    Noul,
    Score,
    dump_questions,
    parse_questions,
)

URGENT = {"urgent": Noul("Is it urgent?")}


def test_every_exported_name_exists_once():
    assert sorted(set(judgments.__all__)) == judgments.__all__
    assert all(hasattr(judgments, name) for name in judgments.__all__)


def test_questions_survive_the_wire_in_order():
    questions = {
        "z": Choice(None, {"technical": None, "billing": {"covers": ["refunds"]}}),
        "a": Noul("Urgent?", when_false="It can wait."),
        "m": Score(["How", "angry?"], ["Calm", "Angry"]),
    }
    again = parse_questions(dump_questions(questions))
    assert list(again.items()) == list(questions.items())
    assert again["z"].outcomes == ["technical", "billing"]


def test_absent_parts_are_left_out_and_never_null():
    assert dump_questions(URGENT) == {"urgent": {"type": "noul", "instructions": "Is it urgent?"}}


@pytest.mark.parametrize("criteria", [None, {}, {"true": None, "false": None}])
def test_empty_sides_read_as_none(criteria):
    wire = {"urgent": {"type": "noul", "instructions": "Is it urgent?", "criteria": criteria}}
    assert parse_questions(wire) == URGENT


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"type": "noul"}, "needs instructions"),
        ({"type": "box"}, "box"),
        ({"type": "choice"}, "at least 1"),
        ({"type": "choice", "criteria": dict.fromkeys(map(str, range(256)))}, "at most 255"),
        ({"type": "score", "criteria": list("abcdefghijk")}, "at most 10"),
        ({"type": "score", "criteria": ["Calm"], "levels": 3}, "levels"),
    ],
)
def test_a_bad_question_is_named_with_its_fault(question, cause):
    with pytest.raises(InvalidRequest, match=rf"mine.*{cause}"):
        parse_questions({"mine": question})


@pytest.mark.parametrize("state", ["text", {"a": [1]}, ["a"], None, ""])
def test_states_that_are_allowed(state):
    assert FakeBackend(urgent=0.8).ask(state, URGENT).answers["urgent"].noul == 0.8


@pytest.mark.parametrize("state", [7, 0.5, True, b"text", {"a"}, {"a": object()}, [float("nan")]])
def test_any_other_state_is_a_clear_error(state):
    with pytest.raises(InvalidRequest, match="A state"):
        FakeBackend().ask(state, URGENT)
