"""What reaches the models: a ticket's state, and a question's statements."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments import Choice, Noul, Score
from judgments.local.statements import level_statements, noul_statements, option_texts
from judgments.tickets import MAX_CHARACTERS, ticket_state


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("It crashes.\n\nBest regards,\n\nPat Doe\nHead of Billing", "It crashes."),
        ("It crashes.\r\n-- \r\nPat | Billing | +1 555 0100", "It crashes."),
        ("Es stürzt ab.\nMit freundlichen Grüßen\nPat\nBuchhaltung", "Es stürzt ab."),
        ("Hi\nThanks,\nPat\n\nPS: it is urgent", "Hi\n\nPS: it is urgent"),
        ("Hi\nThanks!\nCan I get a refund?", "Hi\nCan I get a refund?"),
        ("Hi\nThanks!\nRefund please.\nPat", "Hi\nRefund please.\nPat"),
        ("Thanks\nRefund", "Thanks\nRefund"),
        ("Hi\nThanks!\nRefund please\nOrder 12", "Hi\nRefund please\nOrder 12"),
        ("From: Pat\n--\nURGENT: SERVER DOWN", "From: Pat\nURGENT: SERVER DOWN"),
        ("Hi\nThank you.\nI WAS CHARGED TWICE.", "Hi\nI WAS CHARGED TWICE."),
        ("Hi\n--\nأريد استرداد أموالي", "Hi\nأريد استرداد أموالي"),
        ("Hi\nThanks\nPat\n我的账户被扣了两次钱", "Hi\n我的账户被扣了两次钱"),
        ("Hi\n--\nSite is down\nRegards\nPat van Dijk\nBilling", "Hi\nSite is down"),
    ],
)
def test_a_signature_goes_and_every_sentence_stays(body, kept):
    assert ticket_state("", body) == kept


def test_a_long_subject_is_read_to_its_end():
    subject = "Some background. " * 70 + "Please refund me."
    assert ticket_state(subject, "") == subject


def test_unspaced_sentences_with_numbers_are_not_taken_for_repeats():
    said = ["我在3月被扣了两次款", "我在4月要取消订阅"]
    log = [f"INFO job {number} ok" for number in range(500)]
    assert ticket_state("", "\n".join([*log, *said])).splitlines() == [log[0], *said]


@pytest.mark.parametrize(
    "request_",
    [
        "Why does the export fail?",
        "导出一直失败，请帮忙看看。",
        "注文番号12345の返金をお願いします。",
        "कृपया मेरे पैसे वापस करें।",
        "มีการเรียกเก็บเงินซ้ำ กรุณาคืนเงิน",
        "Refund INV-2041 (charged 2x), please!",
    ],
)
def test_a_request_survives_a_log_in_which_no_line_repeats(request_):
    log = [f"at com.example.{chr(0x4E00 + n)}Job.run(Job.java:{n}) [worker]" for n in range(4000)]
    assert request_ in ticket_state("Hi", "\n".join([*log[:2000], request_, *log[2000:]]))


@given(st.text(), st.text(min_size=1), st.integers(1, 3000))
def test_a_state_is_bounded(subject, piece, repeats):
    assert len(ticket_state(subject, piece * repeats)) <= MAX_CHARACTERS


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Is this urgent?", "This is urgent."),
        ("Is this message spam?", "This message is spam."),
        ("Does the customer want a refund?", "The customer does want a refund."),
        ("The parcel is late.", "The parcel is late."),
        ("¿Es urgente?", "Es urgente"),
    ],
)
def test_a_question_becomes_a_statement(question, statement):
    assert noul_statements(Noul(question)) == (statement, "")


def test_short_levels_take_the_questions_subject():
    assert level_statements(Score("How upset is the customer?", ["Calm", "Very angry"])) == [
        "The customer is calm.",
        "The customer is very angry.",
    ]
    assert level_statements(Score("Severity", ["Low", "High"])) == ["Low", "High"]


def test_an_option_is_its_key_and_its_description():
    choice = Choice("Which?", {"lost_card": "lost card", "fees": {"covers": "ATM"}, "other": None})
    assert option_texts(choice) == ("lost card", "fees: covers: ATM", "other")
