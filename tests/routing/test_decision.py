import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments import FakeBackend
from tests.support.service import CALM_BILLING, TORN
from triage.criteria.files import STARTER, read_criteria
from triage.routing.decision import Facts, decide
from triage.tickets.choices import Priority
from triage.tickets.overrides import Overrides

CRITERIA = read_criteria(STARTER.read_bytes())
DEPARTMENTS = {option.id: option.name for option in CRITERIA.department.options}


def decided(person=None, departments=DEPARTMENTS, **scripts):
    answers = FakeBackend(**CALM_BILLING | scripts).ask("", CRITERIA.questions).answers
    return decide(answers, Facts(departments, person or Overrides()), CRITERIA)


@pytest.mark.parametrize(
    ("is_urgent", "frustration", "priority"),
    [
        (True, 0, "urgent"),
        (True, 2, "urgent"),
        (False, 2, "high"),
        (False, 1, "normal"),
        (False, 0, "low"),
    ],
)
def test_priority_comes_from_urgency_then_frustration(is_urgent, frustration, priority):
    decision = decided(is_urgent=is_urgent, frustration=frustration)
    assert (decision.routing, decision.department) == ("auto", "billing")
    assert (decision.priority.key, decision.doubts) == (priority, {})


@pytest.mark.parametrize("is_urgent", [0.47, 0.53])
def test_unsure_urgency_is_routed_high_and_flagged(is_urgent):
    decision = decided(is_urgent=is_urgent)
    assert (decision.routing, decision.department) == ("auto", "billing")
    assert decision.priority == Priority.HIGH
    assert decision.doubts == {"is_urgent": "Not sure whether this is urgent."}


@pytest.mark.parametrize(
    ("scripts", "reason"),
    [
        ({"department": TORN}, "Not sure: Billing or Technical?"),
        ({"department_applies": 0.1}, "No department seems to fit."),
        ({"is_spam": 0.47}, "Not sure whether this is spam."),
        ({"is_spam": 0.53}, "Not sure whether this is spam."),
        ({"departments": {"sales": "Sales"}}, "The department “Billing” has been retired."),
    ],
)
def test_doubt_goes_to_review_in_plain_words_and_keeps_its_priority(scripts, reason):
    decision = decided(is_urgent=True, **scripts)
    assert (decision.routing, decision.department) == ("review", None)
    assert (list(decision.doubts.values()), decision.priority) == ([reason], Priority.URGENT)


def test_sure_spam_has_no_department_and_no_doubts():
    decision = decided(is_spam=True, department=TORN, is_urgent=0.5)
    assert (decision.is_spam, decision.department, decision.doubts) == (True, None, {})


def test_the_explanation_names_the_threshold_that_decided():
    threshold = f"{CRITERIA.department.threshold:.0%}"
    line = (
        f"Department: “Billing” with 31% confidence, which is under the threshold of {threshold}."
    )
    assert line in decided(department=TORN).explanation


def test_an_unjudged_ticket_waits_until_it_has_a_failure():
    assert decide({}, Facts(DEPARTMENTS), CRITERIA).routing == "waiting"
    failed = decide({}, Facts(DEPARTMENTS, failure="It broke."), CRITERIA)
    assert (failed.routing, failed.doubts) == ("review", {"department": "Not judged. It broke."})


def spread(outcomes):
    weights = st.lists(st.floats(0.001, 1), min_size=len(outcomes), max_size=len(outcomes))
    return weights.map(lambda w: {o: (x / sum(w)) for o, x in zip(outcomes, w, strict=True)})


scripts = st.fixed_dictionaries({key: spread(q.outcomes) for key, q in CRITERIA.questions.items()})
maybe = st.none() | st.booleans()
people = st.builds(
    Overrides,
    department=st.none() | st.sampled_from([*DEPARTMENTS, "retired"]),
    fits_a_department=maybe,
    is_urgent=maybe,
    is_spam=maybe,
    priority=st.none() | st.sampled_from(Priority),
)


@given(scripts, people)
def test_a_judged_ticket_is_in_exactly_one_place_and_says_why(scripts, person):
    decision = decided(person, **scripts)
    places = [decision.is_spam, decision.department is not None, decision.routing == "review"]
    assert sum(places) == 1
    assert decision.department in (None, *DEPARTMENTS)
    assert decision.doubts if decision.routing == "review" else decision.explanation


@given(scripts, st.sampled_from(list(DEPARTMENTS)), st.booleans())
def test_a_persons_answers_beat_any_of_the_models(scripts, department, is_urgent):
    decision = decided(
        Overrides(department=department, is_urgent=is_urgent, is_spam=False), **scripts
    )
    assert (decision.routing, decision.department) == ("confirmed", department)
    assert ((decision.priority == Priority.URGENT), decision.doubts) == (is_urgent, {})


@given(scripts, st.floats(0, 1), st.floats(0, 1))
def test_more_urgency_never_lowers_the_priority(scripts, one, other):
    less, more = (decided(**scripts | {"is_urgent": share}) for share in sorted([one, other]))
    assert less.priority <= more.priority
