import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments import Choice, InvalidAnswer, Noul, Score
from judgments.answers import build_answer

TEAM = Choice("Which team?", dict.fromkeys(["billing", "technical", "sales"]))
MOOD = Score("How frustrated?", ["Calm", "Frustrated", "Very angry"])


def test_confidence_follows_the_protocols_formulas():
    assert build_answer(TEAM, {"billing": 0.87, "technical": 0.13}).confidence == 0.805
    mood = build_answer(MOOD, {"0": 0, "1": 0.96, "2": 0.04})
    assert (mood.score, mood.confidence, mood.outcome) == (1.04, 0.94, "1")
    assert build_answer(Noul("Urgent?"), {"true": 0.1, "false": 0.9}).confidence == 0.8


@pytest.mark.parametrize("question", [Choice(None, {"0": None}), Score(None, ["Only"])])
def test_a_single_option_is_certain(question):
    assert build_answer(question, {"0": 1}).confidence == 1


def test_a_near_tie_keeps_the_backends_choice():
    shares = {"billing": 0.5, "technical": 0.49}
    assert build_answer(TEAM, shares, choice="technical").choice == "technical"


@pytest.mark.parametrize(
    ("shares", "choice"),
    [
        ({"billing": 0.9, "legal": 0.1}, None),
        ({"billing": 1}, "legal"),
        ({"billing": 0.9, "sales": 0.1}, "sales"),
        ({"billing": 1.5, "sales": -0.5}, None),
        ({"billing": float("nan")}, None),
        ({"billing": 0.4}, None),
        ({}, None),
    ],
)
def test_impossible_answers_are_refused(shares, choice):
    with pytest.raises(InvalidAnswer):
        build_answer(TEAM, shares, choice=choice)


@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=10))
def test_any_rounded_distribution_gives_an_answer_in_range(weights):
    shares = {str(level): round(weight / sum(weights), 2) for level, weight in enumerate(weights)}
    score = build_answer(Score(None, list(shares)), shares)
    choice = build_answer(Choice(None, dict.fromkeys(shares)), shares)
    assert 0 <= score.score <= len(weights) - 1
    assert shares[choice.choice] == max(shares.values())
    for answer in (score, choice):
        assert 0 <= answer.confidence <= 1
        assert sum(answer.probabilities.values()) == pytest.approx(1, abs=0.001)


def test_a_scores_outcome_is_its_likeliest_level_and_not_its_mean():
    answer = build_answer(Score("How?", ["a", "b", "c"]), {"0": 0.4, "1": 0.1, "2": 0.5})
    assert (answer.score, answer.outcome) == (1.1, "2")
