import pytest

from judgments import FakeBackend
from tests.support.rules import answer, metadata, requester, rule, text
from tests.support.service import CALM_BILLING, TORN
from triage.criteria.files import STARTER, read_criteria
from triage.intake.submission import Submission
from triage.routing.decision import Facts, decide
from triage.tickets.choices import Priority
from triage.tickets.overrides import Overrides

CRITERIA = read_criteria(STARTER.read_bytes())
DEPARTMENTS = {option.id: option.name for option in CRITERIA.department.options}
CALM, FRUSTRATED, ANGRY = (level.id for level in CRITERIA["frustration"].options)
ALWAYS = text("hello")


def decided(*rules, person=None, content=None, modes=None, failure="", **scripts):
    criteria = CRITERIA.model_copy(update={"rules": list(rules)}, deep=True)
    for key, mode in (modes or {}).items():
        criteria[key].mode = mode
    answers = FakeBackend(**CALM_BILLING | scripts).ask("", criteria.questions).answers
    sent = Submission(**{"body": "Hello"} | (content or {}))
    facts = Facts(DEPARTMENTS, person or Overrides(), failure, content=sent)
    return decide({} if failure else answers, facts, criteria)


def holds(condition, **case):
    return bool(decided(rule(condition, tag="x"), **case).rules)


def test_refund_and_vip_is_billing_high_and_the_explanation_names_the_rule():
    vip = rule(text("refund"), metadata("vip", "is", "true"), department="billing", priority="high")
    decision = decided(vip, content={"body": "Refund!", "metadata": {"vip": True}}, department=TORN)
    assert (decision.routing, decision.department, decision.priority.key) == (
        "auto",
        "billing",
        "high",
    )
    assert "The rule “VIP” chose Billing." in decision.explanation
    assert decided(vip, content={"body": "Refund!"}, department=TORN).routing == "review"


@pytest.mark.parametrize(
    ("path", "test", "value", "expected"),
    [
        *[(path, "is", "TRUE", True) for path in ("flag", "worded")],
        ("flag", "is", "1", False),
        *[(path, "is", "5", True) for path in ("seats", "float", "digits")],
        ("version", "is", "5.1", False),
        ("big", "is", "9007199254740992", False),
        ("customer.plan", "is", " vip ", True),
        ("customer.plan", "is_not", "vip", False),
        ("customer.plan", "contains", "ip", True),
        ("customer", "contains", "vip", False),
        ("absent", "is_not", "vip", True),
        ("a.b", "is", "dotted", True),
        ("tags", "is", "beta", True),
        ("tags", "is_not", "beta", False),
        ("orders.total", "over", "99.5", True),
        ("digits", "under", "10", True),
        ("seats", "over", "5", False),
        *[(path, "over", "0", False) for path in ("flag", "customer", "nan", "huge", "absent")],
        *[(path, "exists", "", True) for path in ("customer", "off")],
        *[(path, "exists", "", False) for path in ("null", "seats.more", "absent")],
    ],
)
def test_metadata_compares_as_people_expect(path, test, value, expected):
    sent = {"flag": True, "worded": "true", "off": False, "null": None, "a.b": "dotted"}
    sent |= {"seats": 5, "float": 5.0, "digits": "5", "version": "5.10", "big": 2**53 + 1}
    sent |= {"customer": {"plan": "VIP"}, "tags": ["alpha", "Beta"], "nan": "NaN"}
    sent |= {"orders": [{"total": 3}, {"total": 100}], "huge": "1e" + "9" * 30}
    assert holds(metadata(path, test, value), content={"metadata": sent}) == expected


@pytest.mark.parametrize(
    ("test", "value", "expected"),
    [
        ("is", "ana@example.com, PAT@example.com", True),
        ("is", "pat", False),
        ("contains", "doe", True),
        ("contains", "ana,\u3000,bo", False),
        ("domain_is", "@Example.com", True),
        ("domain_is", "ample.com", False),
        ("domain_is", "big.example", False),
    ],
)
def test_a_requester_is_known_by_address_and_not_by_display_name(test, value, expected):
    sent = {"requester": '"Doe @big.example" <Pat@example.com>'}
    assert holds(requester(test, value), content=sent) == expected


@pytest.mark.parametrize(
    ("words", "body", "expected"),
    [
        ("lawyer, sue", "I will SUE.", True),
        ("sue", "An issue, for Suez", False),
        ("refund*", "Refunded?", True),
        ("legal action", "Legal\n  action", True),
        ("c++", "Use C++17", True),
        (".*", "anything", False),
        ("sue,\r\nlawyer,\u3000\n\xa0*", "Hello", False),
        ("can't", "I can’t", True),
        ("müller", "MU\u0308LLER", True),
        ("退款", "我要退款了", True),
        ("vip", "我是VIP客户", True),
        pytest.param("lawyer", "log line " * 50_000 + "lawyer" + " log" * 100_000, True, id="long"),
    ],
)
def test_text_is_searched_for_whole_words(words, body, expected):
    assert holds(text(words), content={"body": body}) == expected


def test_the_subject_is_text_too():
    assert holds(text("lawyer"), content={"subject": "Lawyer"})


@pytest.mark.parametrize(
    ("condition", "scripts", "expected"),
    [
        (answer("is_urgent", "true"), {"is_urgent": 0.9}, True),
        (answer("is_urgent", "true"), {"is_urgent": 0.6}, False),
        (answer("is_urgent", "true", "is_not"), {"is_urgent": 0.4}, False),
        (answer("department", "billing"), {"department": TORN}, False),
        (answer("department", "sales", "is_not"), {"department": TORN}, True),
        (answer("department", "billing"), {"department_applies": False}, False),
        (
            answer("frustration", FRUSTRATED, "at_least"),
            {"frustration": {"1": 0.5, "2": 0.5}},
            True,
        ),
        (answer("frustration", ANGRY), {"frustration": {"1": 0.45, "2": 0.55}}, False),
        (answer("frustration", FRUSTRATED, "at_most"), {"frustration": 2}, False),
        (answer("frustration", FRUSTRATED, "at_most"), {"frustration": 0}, True),
    ],
)
def test_only_a_sure_answer_satisfies_a_condition(condition, scripts, expected):
    assert holds(condition, **scripts) == expected


def test_a_persons_answer_feeds_the_conditions():
    person = Overrides(answers={"frustration": ANGRY})
    assert holds(answer("frustration", ANGRY), person=person)
    assert not holds(answer("frustration", CALM), person=person)
    assert not holds(answer("department", "billing"), person=Overrides(department="sales"))
    assert holds(answer("department", "billing", "is_not"), person=Overrides(department="newer"))


def test_any_needs_one_condition_and_a_rule_that_is_off_does_nothing():
    either = rule(text("absent"), ALWAYS, match="any", department="sales")
    assert decided(either).department == "sales"
    assert decided(either.model_copy(update={"is_on": False})).department == "billing"


def test_a_rule_that_may_apply_holds_the_ticket_and_does_no_more():
    wary = rule(answer("is_urgent", "true"), forces_review=True, tag="x")
    decision = decided(wary, is_urgent=0.45)
    assert (decision.routing, decision.tags) == ("review", [])
    assert decided(wary, is_urgent=0.1).routing == "auto"


def test_review_beats_a_department_and_lets_go_once_a_person_chooses():
    rules = rule(ALWAYS, name="First", department="sales"), rule(ALWAYS, forces_review=True)
    assert list(decided(*rules).doubts.values()) == ["The rule “VIP” asks for review."]
    assert decided(*rules, person=Overrides(department="account")).department == "account"


def test_only_review_takes_a_ticket_out_of_spam_and_it_says_so():
    placed = decided(rule(ALWAYS, department="sales", tag="x"), is_spam=True)
    assert (placed.is_spam, placed.tags) == (True, [])
    assert "The rule “VIP” does not act on spam." in placed.explanation
    held = decided(rule(ALWAYS, forces_review=True), is_spam=True)
    assert (held.routing, held.doubts["is_spam"]) == ("review", "This reads as spam.")
    assert decided(rule(ALWAYS, department="sales"), is_spam=0.5).routing == "review"


@pytest.mark.parametrize(
    ("only_raises", "is_urgent", "priority"),
    [(True, True, "urgent"), (True, False, "high"), (False, True, "high")],
)
def test_a_rule_sets_the_priority_or_only_raises_it(only_raises, is_urgent, priority):
    high = rule(ALWAYS, priority="high", only_raises=only_raises)
    assert decided(high, is_urgent=is_urgent).priority.key == priority


def test_rules_that_need_no_answer_work_when_judging_has_failed():
    needy = rule(answer("is_urgent", "true", "is_not"), name="Needy", forces_review=True)
    decision = decided(needy, rule(ALWAYS, department="sales"), failure="It broke.")
    assert (decision.department, "Not judged. It broke." in decision.explanation) == ("sales", True)


@pytest.mark.parametrize(
    ("key", "script", "routing", "priority", "doubts"),
    [
        ("department", "sales", "review", "low", ["Sales is suggested, for a person to confirm."]),
        ("is_spam", True, "review", "low", ["This reads as spam."]),
        ("is_spam", 0.45, "auto", "low", []),
        ("is_urgent", True, "auto", "low", ["This reads as urgent."]),
        ("is_urgent", False, "auto", "low", []),
        ("frustration", 2, "auto", "normal", []),
    ],
)
def test_a_criterion_that_suggests_moves_nothing_by_itself(key, script, routing, priority, doubts):
    decision = decided(modes={key: "suggests"}, **{key: script})
    assert (decision.routing, decision.priority.key) == (routing, priority)
    assert list(decision.doubts.values()) == doubts


@pytest.mark.parametrize(("mode", "hears_people"), [("suggests", True), ("off", False)])
def test_rules_act_on_the_model_only_where_it_decides(mode, hears_people):
    urgent, case = answer("is_urgent", "true"), {"modes": {"is_urgent": mode}, "is_urgent": True}
    assert not holds(urgent, **case)
    assert holds(urgent, person=Overrides(answers={"is_urgent": "true"}), **case) == hears_people
    assert decided(**case).priority == Priority.LOW
