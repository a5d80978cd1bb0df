import base64
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mails import bounce, mail
from triage.intake.submission import MAX_BODY_BYTES, FlawedSubmission
from triage.mail.parsing import read_mail, without_quotes

GERMAN = "Schöne Grüße aus München, die Rechnung für März ist zu hoch."
HEBREW = "החשבונית שלי שגויה"
RUSSIAN = "Здравствуйте, в моём счёте за март ошибка. Пожалуйста, верните деньги."


def with_headers(headers, body=b"Hello"):
    return read_mail(headers.encode(errors="surrogateescape") + b"\r\n\r\n" + body)


def multipart(kind, *parts, headers=""):
    boundary = f"={kind}=".encode()
    head = f'{headers}Content-Type: multipart/{kind}; boundary="={kind}="\n\n'.encode()
    return (
        head + b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts) + b"--%s--" % boundary
    )


def nested(levels):
    level = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    return b"".join(level % (n, n) for n in range(levels))


def test_a_plain_mail_is_read():
    read = read_mail(
        mail(
            GERMAN,
            subject="Rechnung für März 退款",
            sender='"Müller, Jörg" <jorg@example.com>',
            reply_to="billing@example.com",
            message_id="<1@example.com>",
            date="Mon, 04 Jan 2027 10:12:00 +0100",
            attach={"März.pdf": b"%PDF"},
        )
    )
    assert (read.subject, read.body) == ("Rechnung für März 退款", GERMAN)
    assert read.sender == '"Müller, Jörg" <jorg@example.com>'
    assert (read.reply_to, read.message_id) == ("billing@example.com", "<1@example.com>")
    assert read.date == datetime(2027, 1, 4, 9, 12, tzinfo=UTC)
    assert [(each.name, each.content) for each in read.attachments] == [("März.pdf", b"%PDF")]
    assert not any([read.is_automatic, read.is_shortened, read.is_forward])


def test_the_text_of_an_html_mail_is_its_body():
    html = f"""<html><head><title>Mail</title><style>p {{ color: red }}</style></head><body>
        <img src="data:image/png;base64,{"A" * 3_000_000}"><script>steal()</script>
        <table><tr><td><p>I was charged <b>twice</b> &amp; want a refund.</p></td>
        <td style="padding-left: 99999999999px">Order 17</td></tr></table></body></html>"""
    read = with_headers("Content-Type: text/html", html.encode())
    assert read.body == "I was charged twice & want a refund.\n\nOrder 17"
    assert not read.is_shortened


@pytest.mark.parametrize(
    "start",
    ["<html><body>Hello</body></html>", "<font size=2>a<br>" * 300],
    ids=["ended early", "unclosed"],
)
def test_sloppy_html_loses_no_text(start):
    assert with_headers("Content-Type: text/html", f"{start}<p>End".encode()).body.endswith("End")


@pytest.mark.parametrize("start", ["<div>a" * 300, "<!-- Never closed"], ids=["deep", "comment"])
def test_html_that_cannot_be_read_to_its_end_is_marked_as_shortened(start):
    read = with_headers("Content-Type: text/html", f"<p>Start</p>{start}<p>End".encode())
    assert (read.body[:5], read.is_shortened) == ("Start", True)


@pytest.mark.parametrize(("plain", "body"), [(b"Plain", "Plain"), (b" ", "Rich")])
def test_plain_text_is_preferred_unless_it_is_empty(plain, body):
    raw = multipart("alternative", b"\n" + plain, b"Content-Type: text/html\n\n<p>Rich</p>")
    assert read_mail(raw).body == body


def test_text_on_both_sides_of_a_picture_is_kept():
    read = read_mail(multipart("mixed", b"\nBefore", b"Content-Type: image/png\n\nx", b"\nAfter"))
    assert (read.body, read.attachments[0].name) == ("Before\n\nAfter", "attachment.png")


@pytest.mark.parametrize(
    ("text", "real", "declared"),
    [
        (HEBREW, "iso-8859-8", "iso-8859-8-i"),
        (GERMAN, "cp1252", "unknown-8bit"),
        (RUSSIAN, "cp1251", "unknown-8bit"),
        (GERMAN, "utf-8", "iso-8859-1"),
        (GERMAN, "utf-8", "us-ascii"),
        (GERMAN, "cp1252", "utf-8"),
        ("“20 €”", "cp1252", "iso-8859-1"),
        ("請求書が違います", "iso-2022-jp", "ISO-2022-JP"),
        (GERMAN, "utf-16", "utf-16"),
        ("Plain words", "ascii", "punycode"),
        ("Plain words", "ascii", "hex"),
    ],
)
def test_an_odd_or_wrong_charset_is_read(text, real, declared):
    encoded = base64.b64encode(text.encode(real))
    subject = f"Subject: =?{declared}?B?{encoded.decode()}?="
    kind = f"Content-Type: text/plain; charset={declared}\r\nContent-Transfer-Encoding: base64"
    read = with_headers(f"{subject}\r\n{kind}", encoded)
    assert (read.subject, read.body) == (text, text)


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("Grüße ohne Kodierung", "Grüße ohne Kodierung"),
        ("Re: =?utf-8?q?Gr=C3?=\r\n =?utf-8?q?=BC=C3=9Fe?= ü", "Re: Grüße ü"),
        ("=?utf-8?q?one=0D=0ABcc:_x=00y?=", "one Bcc: xy"),
        ("=?utf-8?b?A?=", "=?utf-8?b?A?="),
    ],
)
def test_a_subject_becomes_one_clean_line(header, subject):
    assert with_headers(f"Subject: {header}").subject == subject


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Doe, Pat <pat@example.com>", '"Doe, Pat" <pat@example.com>'),
        ("pat@example.com (Pat)", "Pat <pat@example.com>"),
        ("pat@example.com, sam@example.com", "pat@example.com"),
        ("=?utf-8?q?a=40b=2C?= <pat@example.com>", '"a@b," <pat@example.com>'),
        ("undisclosed-senders:;", ""),
        pytest.param("(" * 2000, "", id="comments without end"),
    ],
)
def test_the_sender_is_one_address_or_none(header, sender):
    assert with_headers(f"From: {header}").sender == sender


@pytest.mark.parametrize(
    "header",
    [
        "\r\n <1@example.com> ",
        "<1@exam\r\n\tple.com>",
        "1@example.com",
        "<1@example.com> (added by postmaster)",
        "<1@example.com>\r\nMessage-Id: <2@example.com>",
    ],
)
def test_a_message_id_is_trimmed(header):
    assert with_headers(f"Message-ID: {header}").message_id == "<1@example.com>"


def test_a_missing_message_id_is_derived_from_the_content():
    first, again = with_headers("Subject: A"), with_headers("Received: by mx\r\nSubject: A")
    assert first.message_id == again.message_id != with_headers("Subject: B").message_id


def test_an_overlong_message_id_is_shortened_alike_wherever_it_stands():
    long = f"<{'a' * 400}@example.com>"
    short = with_headers(f"Message-ID: {long}").message_id
    assert len(short) < 255
    assert with_headers(f"References: {long}").references == (short,)


@pytest.mark.parametrize(
    ("header", "is_automatic"),
    [
        ("Auto-Submitted: auto-replied", True),
        ("Auto-Submitted: Auto-Generated (failure)", True),
        ("X-Autoreply: yes", True),
        ("Return-Path: <>", True),
        ("From: MAILER-DAEMON", True),
        ("Auto-Submitted: no", False),
        ("Auto-Submitted: No (typed)", False),
        ("Precedence: list", False),
    ],
)
def test_automatic_mail_is_told_from_a_persons(header, is_automatic):
    assert with_headers(header).is_automatic == is_automatic


@pytest.mark.parametrize(
    "headers",
    [
        {"auto_submitted": "auto-replied"},
        {"reply_to": "Pat@example.com"},
        {"reply_to": "No-Reply@example.com"},
        {"in_reply_to": "<ours@example.com>"},
        {"return_path": "<>"},
    ],
)
def test_a_reply_to_alone_does_not_make_a_machines_mail_a_contact_forms(headers):
    form = {"auto_submitted": "auto-generated", "reply_to": "sam@example.com"}
    assert not read_mail(mail(**form)).is_automatic
    read = read_mail(mail(**form | headers))
    assert (read.is_automatic, read.is_from_form) == (True, False)


@pytest.mark.parametrize(("action", "is_bounce"), [("failed", True), ("delayed", False)])
def test_a_delivery_report_names_the_mail_that_it_is_about(action, is_bounce):
    read = read_mail(bounce("<ours@example.com>", action=action))
    assert (read.is_automatic, read.is_bounce) == (True, is_bounce)
    assert read.references == ("<ours@example.com>",)
    assert read.body == "<pat@example.com>: 550 No such user"


def test_a_bounce_in_plain_text_is_one_too():
    read = with_headers("X-Failed-Recipients: pat@example.com", b"A copy:\nMessage-Id: <ours@x>")
    assert (read.is_bounce, read.references) == (True, ("<ours@x>",))


@pytest.mark.parametrize(
    "enclosed",
    [
        b"Content-Type: message/rfc822\n\n" + mail(GERMAN),
        b"Content-Type: application/octet-stream; name=a.eml\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode(mail(GERMAN)),
        b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode(mail(GERMAN)),
    ],
    ids=["as a message", "as a file", "as an encoded message"],
)
def test_a_forwarded_mail_is_the_body(enclosed):
    read = read_mail(multipart("mixed", b"\n", enclosed))
    assert read.body.endswith(f"From: Pat Doe <pat@example.com>\nSubject: Invoice\n\n{GERMAN}")
    assert read_mail(read.attachments[0].content).body == GERMAN


def test_forwards_without_end_are_kept_as_one_file():
    read = read_mail(b"Content-Type: message/rfc822\n\n" * 2000 + b"\nStill here")
    assert [each.content[-10:] for each in read.attachments] == [b"Still here"]


def test_a_forwarded_mail_is_kept_byte_for_byte_however_broken():
    broken = "Subject: Folded\n\tonce\nContent-Type: multipart/mixed; boundary=Z\n\nGrüße".encode()
    read = read_mail(multipart("mixed", b"Content-Type: message/rfc822\n\n" + broken))
    assert read.body.endswith("Subject: Folded once\n\nGrüße")
    assert read.attachments[0].content == broken


@pytest.mark.parametrize(
    ("name", "kept"),
    [("../../etc/passwd", "passwd"), ("a\u202efdp.exe", "afdp.exe"), ("a" * 300 + ".pdf", None)],
)
def test_an_attachments_name_is_only_a_name(name, kept):
    (attachment,) = read_mail(mail(attach={name: b"x"})).attachments
    assert attachment.name == (kept or name[-200:])


def test_a_long_body_is_cut_between_characters():
    read = with_headers("Subject: Log", ("退" * 400_000).encode())
    assert read.is_shortened
    assert read.body == "退" * (MAX_BODY_BYTES // 3)


@pytest.mark.parametrize(
    "raw",
    [
        b"Subject: Odd\nContent-Type: multipart/mixed\n\nStill here",
        b"Subject: Odd\nContent-Type: multipart/mixed; boundary=B\n\nStill here",
        b"Subject: Odd\n" + nested(2000) + b"Still here",
        b"\xef\xbb\xbf\r\nSubject: Odd\nDate: 31 Feb 99999999999 25:00\n\nStill\0 here",
    ],
    ids=["no boundary", "unused boundary", "nested without end", "a BOM, a bad date and a NUL"],
)
def test_a_malformed_mail_keeps_its_text(raw):
    read = read_mail(raw)
    assert (read.subject, read.body[-10:], read.date) == ("Odd", "Still here", None)


@pytest.mark.parametrize(
    "raw",
    [
        multipart("mixed", *[b"\nHello"] * 1001, headers="Subject: Odd\n"),
        b"Subject: Odd\n\nHello" + b"\n" * 500_001,
        b"Subject: Odd\n" + nested(31) + b"\nHello",
        mail(
            "Hello",
            subject="Odd",
            attach={f"{n}.eml": multipart("mixed", *[b"\n"] * 800) for n in range(4)},
        ),
    ],
    ids=["parts", "lines", "depth", "parts of forwards"],
)
def test_a_mail_of_too_many_pieces_is_not_taken_apart(raw):
    read = read_mail(raw)
    assert (read.subject, "Hello" in read.body, read.is_shortened) == ("Odd", True, True)


def test_a_list_is_never_much_longer_as_text():
    html = "<ul>" * 100 + f'<ol><li value="{"9" * 100}">' + "<li>x" * 100
    assert len(with_headers("Content-Type: text/html", html.encode()).body) < len(html)


SEEDS = [
    mail(GERMAN, subject=GERMAN, attach={"ü.html": b"<p>"}, message_id="<1@x>"),
    bounce("<1@x>"),
]


@given(st.sampled_from(SEEDS), st.lists(st.tuples(st.integers(0, 700), st.binary(max_size=8))))
def test_any_damage_leaves_something_that_intake_accepts(raw, damage):
    for place, noise in damage:
        raw = raw[:place] + noise + raw[place + 3 :]
    read = read_mail(raw)
    fields = {"subject": read.subject, "body": read.body, "requester": read.sender}
    submission = FlawedSubmission(problem="Odd.", external_id=read.message_id, **fields)
    assert submission.model_dump(include=set(fields)) == fields


WROTE = "On Mon, 4 Jan 2027 at 09:12, Help <help@example.com> wrote:"
OUTLOOK = "From: Help <help@example.com>\nSent: 4 January 2027\nTo: Pat\nSubject: Re: Invoice"


@pytest.mark.parametrize(
    "text",
    [
        f"Still wrong.\n\n{WROTE}\n\n> Is it fixed?\n>\n> Sam",
        f"Still wrong.\n\n{WROTE.replace(' wrote', chr(10) + 'wrote')}\n> Is it fixed?",
        f"Still wrong.\n\n{WROTE}\nIs it fixed?",
        f"{WROTE}\n> Is it fixed?\n\nStill wrong.",
        f"{WROTE}\n\n\n\n> Is it fixed?\n\nStill wrong.",
        f"Still wrong.\n\n{'_' * 32}\n{OUTLOOK}\n\nIs it fixed?",
        f"Still wrong.\n\n-----Original Message-----\n{OUTLOOK}\n\nIs it fixed?",
        "Still wrong.\n\nAm 04.01.2027 um 09:12 schrieb Help <help@example.com>:\n> Is it fixed?",
        "Still wrong.\n\n> Is it fixed?",
    ],
)
def test_the_quoted_mail_is_taken_from_a_reply(text):
    assert without_quotes(text) == "Still wrong."


@pytest.mark.parametrize(
    "text",
    [
        f"See below.\n\n{WROTE}\n> Which card?\nVisa.\n> Which day?\nMonday.",
        f"See this.\n\n---------- Forwarded message ---------\n{OUTLOOK}\n\nYour card is fine.",
        f"See below.\n\n{WROTE}\n\n\n\n> Which card?\nVisa.\n> Which day?\nMonday.",
        f"{WROTE}\n> Only a quote",
        "Hello.\nOn the form I wrote:\nplease call me",
        "I tried:\n- a restart\n    indented code\n\nThanks,\nPat\n\nPS: it is urgent",
        "Please move my booking.\nFrom: 4 January\nTo: 9 January\nAnd keep my seat.\nThanks",
    ],
)
def test_what_the_customer_wrote_is_never_taken_for_a_quote(text):
    assert without_quotes(text) == text
