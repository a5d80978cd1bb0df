from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments import (
    BackendUnavailable,
    Choice,
    Criterion,
    FakeBackend,
    InvalidRequest,
    Judge,
    Noul,
    Outcome,
    Score,
    refine,
    rerank,
)

POSSIBLE = Noul("Is it plausible?", when_false="The temperature is impossible on Earth.")
TONE = Choice("Which tone?", {"warm": None, "plain": None, "cold": None})
DEPTH = Score("How complete is it?", ["Empty", "Partial", "Complete"])
PLAUSIBLE = Criterion("plausible", POSSIBLE, minimum=0.7)
CRITERIA = [
    PLAUSIBLE,
    Criterion("tone", TONE, accepted=["warm", "plain"]),
    Criterion("depth", DEPTH, minimum=1.5),
]

shares = st.integers(0, 100).map(lambda percent: percent / 100)


def spreads(question):
    weights = st.tuples(*[st.integers(0, 20)] * 3).filter(any)
    return weights.map(
        lambda each: {key: n / sum(each) for key, n in zip(question.outcomes, each, strict=True)}
    )


scripts = st.fixed_dictionaries(
    {"plausible": shares, "tone": spreads(TONE), "depth": spreads(DEPTH)}
)


def by_text(scripts):
    """A backend that answers each text as its own script says."""
    return SimpleNamespace(ask=lambda text, asked: FakeBackend(**scripts[text]).ask(text, asked))


def scripted(*texts):
    remaining = iter(texts)
    return lambda prompt: next(remaining)


def test_all_criteria_go_in_one_call_and_each_failure_gets_a_line():
    backend = FakeBackend(plausible=0.1, tone="cold", depth=1)
    verdict = Judge(backend, CRITERIA).evaluate("Text")
    assert len(backend.calls) == 1
    assert verdict.feedback.splitlines() == [
        "plausible: The temperature is impossible on Earth. (got 0.10, needs 0.7)",
        "tone: The option is not an accepted one. (got cold, needs warm or plain)",
        "depth: It should reach “Complete”. (got 1.00, needs 1.5)",
    ]


def test_a_noul_passes_at_its_minimum_and_a_near_miss_is_not_rounded_up_to_it():
    assert Judge(FakeBackend(plausible=0.7), [PLAUSIBLE]).evaluate("Text").passed
    verdict = Judge(FakeBackend(plausible=0.699), [PLAUSIBLE]).evaluate("Text")
    assert "got 0.699, needs 0.7" in verdict.feedback


@given(scripts, shares, st.booleans())
def test_outcomes_follow_the_floor_and_the_bars(script, floor, is_strict):
    judge = Judge(
        FakeBackend(**script), CRITERIA, confidence_floor=floor, fail_on_inconclusive=is_strict
    )
    verdict = judge.evaluate("Text")
    noul, choice, score = verdict.result.answers.values()
    expected = [
        "PASSED" if noul.noul >= 0.7 else "FAILED",
        "PASSED" if choice.choice != "cold" else "FAILED",
        "PASSED" if score.score >= 1.5 else "FAILED",
    ]
    for place, answer in [(1, choice), (2, score)]:
        if answer.confidence < floor:
            expected[place] = "INCONCLUSIVE"
    against = expected.count("FAILED") + is_strict * expected.count("INCONCLUSIVE")
    assert [finding.outcome.name for finding in verdict.findings] == expected
    assert (verdict.passed, len(verdict.feedback.splitlines())) == (against == 0, against)
    assert all(0 <= finding.shortfall <= 1 for finding in verdict.findings)


def test_an_unsure_answer_is_not_called_wrong():
    verdict = Judge(FakeBackend(), CRITERIA[1:2], fail_on_inconclusive=True).evaluate("Text")
    assert verdict.findings[0].outcome is Outcome.INCONCLUSIVE
    assert verdict.feedback.startswith("tone: It could not be checked.")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Criterion("a", POSSIBLE),
        lambda: Criterion("a", POSSIBLE, minimum=70),
        lambda: Criterion("a", POSSIBLE, minimum=float("nan")),
        lambda: Criterion("a", DEPTH, minimum=3),
        lambda: Criterion("a", DEPTH, minimum=1, accepted=["1"]),
        lambda: Criterion("a", TONE, minimum=0.5),
        lambda: Criterion("a", TONE, accepted=["hot"]),
        lambda: Criterion("a", "Is it?", minimum=0.5),
        lambda: Judge(FakeBackend(), []),
        lambda: Judge(FakeBackend(), [PLAUSIBLE, PLAUSIBLE]),
        lambda: Judge(FakeBackend(), CRITERIA, confidence_floor=50),
        lambda: refine(str, "Prompt", Judge(FakeBackend(), CRITERIA), retries=-1),
    ],
)
def test_a_bar_that_makes_no_sense_is_refused(make):
    with pytest.raises(InvalidRequest):
        make()


def test_a_retry_carries_the_failed_criterions_sentence_value_and_bar():
    cold, mild, prompt = "It is -125 °C in Paris.", "It is 15 °C in Paris.", "Weather in {Paris}?"
    judge = Judge(by_text({cold: {"plausible": 0.02}, mild: {"plausible": 0.97}}), [PLAUSIBLE])
    prompts = []

    def forecast(asked):
        prompts.append(asked)
        return cold if len(prompts) == 1 else mild

    refined = refine(forecast, prompt, judge)
    first, retry = prompts
    assert (first, refined.text, refined.passed) == (prompt, mild, True)
    assert retry.startswith(prompt)
    assert retry.endswith("The temperature is impossible on Earth. (got 0.02, needs 0.7)")


@given(st.lists(shares, min_size=1, max_size=5))
def test_refining_stops_at_a_pass_or_gives_the_best_attempt(values):
    backend = by_text({str(at): {"plausible": value} for at, value in enumerate(values)})
    generate = scripted(*map(str, range(len(values))))
    refined = refine(generate, "Prompt", Judge(backend, [PLAUSIBLE]), retries=len(values) - 1)
    tried = next((values[: at + 1] for at, value in enumerate(values) if value >= 0.7), values)
    assert len(refined.attempts) == len(tried)
    assert (refined.text, refined.passed) == (str(tried.index(max(tried))), max(tried) >= 0.7)
    for before, attempt in zip(refined.attempts, refined.attempts[1:], strict=False):
        assert attempt.prompt.endswith(before.verdict.feedback)
        assert attempt.prompt.count("plausible:") == 1


def test_attempts_are_handed_over_before_a_later_one_fails():
    backend, seen = FakeBackend(plausible=0.1), []

    def generate(prompt):
        if seen:
            raise BackendUnavailable("Gone.")
        return "First"

    with pytest.raises(BackendUnavailable):
        refine(generate, "Prompt", Judge(backend, [PLAUSIBLE]), state=list, on_attempt=seen.append)
    assert [attempt.text for attempt in seen] == ["First"]
    assert backend.calls[0][0] == list("First")


def test_rerank_puts_the_best_first_and_keeps_ties_in_order():
    values = {"a": 0.5, "b": 0.1, "c": 0.9, "d": 0.5}
    backend = by_text({text: {"relevant": value} for text, value in values.items()})
    ranked = rerank(backend, "Query", values, minimum=0.5)
    assert ranked == [(2, "c", 0.9), (0, "a", 0.5), (3, "d", 0.5)]
