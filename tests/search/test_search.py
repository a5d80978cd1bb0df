import random
from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.desk import Api, arrive
from triage.intake.accepting import accept_tickets
from triage.intake.submission import Submission
from triage.tickets import search as searching
from triage.tickets.models import SearchEntry, Ticket
from triage.tickets.search import search

pytestmark = pytest.mark.django_db

# What is typed, the body that it finds, and a near miss.
FINDS = [
    ('"', 'The "Save" button', "The Save button"),
    ("a AND", "Plan A and plan B", "Plan A or plan B"),
    ("NOT refund", "Not a refund", "A refund"),
    ("100%", "It hangs at 100%.", "It hangs at 100 files"),
    ("c++", "Our C++ client", "Our C# client"),
    ("INV-2041", "See INV-2041.", "See INV-2042."),
    ("Müller", "Frau MÜLLER", "Frau Miller"),
    ("muller", "Frau Mu\u0308ller", "Frau Miller"),
    ("STRASSE lodz", "Straße in Łódź", "Straße in Lodi"),
    ("退款", "我想申请退款谢谢", "款式不对想退"),
    ("款", "我要退款", "我要退货"),
    ("ログイン iphone", "iPhoneでﾛｸﾞｲﾝできない", "iPhoneでログアウト"),
    ("คืนเงิน", "ขอคืนเงินด้วย", "ขอบคุณ"),
    ("환불", "결제환불을 원합니다", "결제를 원합니다"),
    ("भुगतान", "मेरा भुगतान विफल", "भाग गीत न"),
    ("حساب", "حِسَاب مغلق", "طلب مغلق"),
    ("СЧЁТ", "Где мой счет?", "Где мой заказ?"),
    ("invoic", "Two invoices", "A voice"),
    ("re\0fund", "A refund", "A fund"),
    ('"charged twice?"', "Twice I was charged", "Charged once"),
    ("o'brien* (a:b) \\", "O'Brien, a b", "Brien"),
    ("😡", "Again 😡", "Again 🙂"),
    ("f" * 64, "Hash " + "f" * 5000, "Hash ffff"),
]


def found(text):
    return list(search(Ticket.objects.order_by("-id"), text))


@pytest.mark.parametrize(("typed", "body", "other"), FINDS, ids=[ascii(r[0][:20]) for r in FINDS])
def test_what_is_typed_is_text_and_finds_its_ticket(api, typed, body, other):
    ticket, _ = arrive(body), arrive(other)
    assert api.ids(urlencode({"q": typed})) == [ticket.pk]


def test_subject_requester_and_external_id_are_searched():
    ticket = arrive(subject="Payouts", requester="Pat <pat.doe@acme.example>", external_id="s-204")
    arrive(requester="sam@other.example")
    for typed in ("payout", "pat.doe@acme.example", "doe@ac", "@acme", "S-204", "pat invoice"):
        assert found(typed) == [ticket]


def test_a_number_finds_that_ticket_and_those_that_mention_it():
    ticket = arrive()
    mention = arrive(f"Same as #{ticket.pk}.")
    arrive(f"Order #{ticket.pk}77")
    assert found(f"#{ticket.pk}") == [mention, ticket]
    assert found("#" + "9" * 30) == []
    assert Api("agent", "sales").ids(urlencode({"q": f"#{ticket.pk}"})) == []


@pytest.mark.parametrize("place", [0, 1500, 3000])
def test_a_request_is_found_anywhere_in_a_log_with_too_many_terms(place):
    draw = random.Random(0)
    lines = [" ".join(draw.randbytes(6).hex() for _ in range(6)) for _ in range(3000)]
    lines.insert(place, "Could you please refund the invoice INV-2041 to us?")
    ticket = arrive("\n".join(lines))
    assert found("refund INV-2041") == [ticket]
    assert len(SearchEntry.objects.get().terms.split()) == searching.MAX_TERMS


def test_the_longest_terms_fit_the_index():
    draw, letters = random.Random(0), [chr(code) for code in range(0x10428, 0x10440)]
    ticket = arrive(" ".join("".join(draw.choices(letters, k=24)) for _ in range(10_700)))
    assert found(ticket.body[:24]) == [ticket]


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1), max_size=30))
def test_any_text_finds_itself(text):
    ticket = arrive(f"Hello {text}")
    assert ticket in found(text)


def test_a_common_word_is_paged_newest_first(api, monkeypatch):
    monkeypatch.setattr(searching, "FEW", 2)
    tickets = [arrive(body) for body in ["Invoice", "Login", "Invoices"] * 3]
    first = api.get("?q=invoic&limit=4").json()
    pages = first["results"] + api.get(first["next"]).json()["results"]
    assert [each["id"] for each in pages] == [t.pk for t in tickets[::-1] if t.body != "Login"]


def test_a_deleted_ticket_leaves_the_index():
    arrive().delete()
    assert not SearchEntry.objects.filter(terms__has_all=["invoice"]).exists()


def test_a_batch_is_indexed_in_a_few_queries_and_a_repeat_only_once():
    first = arrive("Word0", external_id="0")
    submissions = [Submission(body=f"Word{n % 999}", external_id=n % 999) for n in range(1000)]
    with CaptureQueriesContext(connection) as queries:
        accept_tickets(submissions=submissions, source="form")
    assert sum("searchentry" in query["sql"] for query in queries) <= 3
    assert found("word0") == [first]
    assert [ticket.body for ticket in found("word998")] == ["Word998"]


@pytest.mark.django_db(transaction=True)
def test_the_index_survives_a_remake_of_the_ticket_table_and_not_a_flush():
    ticket = arrive()
    if connection.vendor == "sqlite":
        with connection.schema_editor() as editor:
            editor._remake_table(Ticket)
    assert found("invoice") == [ticket]
    call_command("flush", interactive=False)
    assert not SearchEntry.objects.filter(terms__has_all=["invoice"]).exists()


def test_reading_each_entry_finds_what_the_index_does(monkeypatch):
    bodies = [body for _, *pair in FINDS for body in pair]
    accept_tickets(submissions=[Submission(body=body) for body in bodies], source="form")

    def found():
        return [set(search(Ticket.objects.all(), typed)) for typed, *_ in FINDS]

    by_index = found()
    for common in (lambda terms: terms, lambda terms: terms[:1]):
        monkeypatch.setattr(searching, "_common_among", common)
        assert found() == by_index


def test_only_words_that_are_common_together_are_kept_from_the_index(monkeypatch):
    bodies = ["The cat", "The dog"] * 20 + ["The cat and the dog"]
    accept_tickets(submissions=[Submission(body=body) for body in bodies], source="form")
    ids = list(SearchEntry.objects.values_list("pk", flat=True))
    monkeypatch.setattr(searching.random.Random, "choices", lambda *_, k: ids)
    monkeypatch.setattr(searching, "SAMPLE", len(ids))
    monkeypatch.setattr(searching, "BREAK_EVEN", max(ids) / 10)
    assert searching._common_among(["the*", "cat*"]) == ["the*", "cat*"]
    assert searching._common_among(["the*", "and*"]) == ["the*"]
    assert searching._common_among(["cat*", "dog*"]) == []
