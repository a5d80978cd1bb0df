import pytest
from django.db import connection

from tests.support import desk
from tests.support.mails import PAT, bounce, mail
from triage.mail.models import Mail, Mailbox
from triage.mail.receiving import receive_mail
from triage.mail.showing import mails_of
from triage.replies.addressing import route_for
from triage.routing.actions.handling import set_status
from triage.routing.actions.merging import merge_tickets
from triage.tickets import search
from triage.tickets.choices import Status
from triage.tickets.models import Message, Ticket

FIRST, OURS = "<first@example.com>", "<ours@example.com>"
HELP = "Shop <Help@example.com>"
QUOTING = "Still wrong.\n\nOn 4 Jan 2027, Help <help@example.com> wrote:\n> Is it fixed?"


@pytest.fixture
def answered(receive, service, admin):
    """A billing ticket that came by mail, was answered and is resolved."""
    ticket = receive(mail(message_id=FIRST))
    desk.work()
    ticket.messages.create(kind=Message.Kind.REPLY, external_id=OURS, body="Is it fixed?")
    return set_status(ticket=desk.fresh(ticket), status=Status.RESOLVED, by=admin)


def follow_ups(ticket):
    return [each.body for each in ticket.messages.filter(kind=Message.Kind.FOLLOW_UP)]


def test_a_mail_becomes_a_routed_ticket_and_is_kept(receive, mailbox, service):
    raw = mail(message_id=FIRST, attach={"invoice.pdf": b"%PDF\0"})
    ticket = receive(raw)
    desk.work()
    assert (ticket.subject, ticket.body, ticket.requester) == (
        "Invoice",
        "My invoice is wrong.",
        PAT,
    )
    assert (ticket.source, ticket.external_id) == (f"mail:{mailbox.pk}", FIRST)
    assert desk.whereabouts(ticket)[:2] == ("auto", "billing")
    kept = ticket.mails.get()
    assert (bytes(kept.raw), bytes(kept.attachments.get().content)) == (raw, b"%PDF\0")


@pytest.mark.parametrize("message_id", [FIRST, None])
def test_a_mail_delivered_twice_is_one_ticket(receive, message_id):
    raw = mail(message_id=message_id)
    assert receive(raw) == receive(b"Received: by another.example.com\n" + raw)
    assert (Mail.objects.count(), Message.objects.count()) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_a_mail_delivered_twice_at_once_is_one_ticket(receive):
    raw = mail()
    assert desk.at_once(lambda: receive(raw), lambda: receive(raw)) == [Ticket.objects.get()] * 2
    assert Message.objects.count() == 0


@pytest.mark.django_db(transaction=True)
def test_two_mails_with_one_id_at_once_are_both_kept(receive):
    one, two = mail("One", message_id=FIRST), mail("Two", message_id=FIRST)
    desk.at_once(lambda: receive(one), lambda: receive(two))
    assert Mail.objects.count() == Ticket.objects.count() + Message.objects.count() == 2


def test_search_terms_are_built_before_the_transaction(receive, monkeypatch):
    depths = set()
    monkeypatch.setattr(
        search, "signs_in", lambda _: depths.add(len(connection.atomic_blocks)) or []
    )
    assert receive(mail(message_id=FIRST)) == receive(mail("More", in_reply_to=FIRST))
    assert depths == {len(connection.atomic_blocks)}


def test_a_repeated_message_id_with_other_text_loses_nothing(receive):
    ticket = receive(mail(message_id=FIRST))
    assert receive(mail("Two", message_id=FIRST)) == receive(mail("Three", message_id=FIRST))
    assert follow_ups(ticket) == ["Two", "Three"]
    assert receive(mail("Mine", message_id=FIRST, sender="sam@example.com")) != ticket


@pytest.mark.parametrize("message_id", [FIRST, None])
def test_two_customers_of_one_contact_form_never_share_a_ticket(receive, message_id):
    form = {"sender": "form@example.com", "message_id": message_id}
    pats = receive(mail(reply_to=PAT, **form))
    sams = receive(mail(reply_to="sam@example.com", **form))
    kims = receive(mail("Other words", reply_to="kim@example.com", **form))
    assert len({pats, sams, kims}) == 3


def test_a_reply_to_an_id_that_two_people_used_joins_its_own_senders_ticket(receive):
    senders = ["sam@example.com", PAT]
    tickets = [receive(mail(message_id=FIRST, sender=each)) for each in senders]
    assert [receive(mail(in_reply_to=FIRST, sender=each)) for each in senders] == tickets


@pytest.mark.parametrize(
    "headers",
    [{"in_reply_to": OURS}, {"in_reply_to": FIRST}, {"references": f"{FIRST} <unknown@x>"}],
)
def test_a_reply_joins_its_ticket_and_reopens_it(answered, receive, headers):
    assert receive(mail(QUOTING, auto_submitted="no", **headers)) == answered
    assert follow_ups(answered) == ["Still wrong."]
    assert desk.fresh(answered).status == Status.OPEN


@pytest.mark.parametrize(
    "headers",
    [
        {"sender": "news@example.com", "auto_submitted": "auto-generated"},
        {"sender": "news@example.com", "auto_submitted": "auto-generated", "reply_to": "a@x.com"},
        {"sender": HELP},
    ],
)
def test_people_who_answer_one_announcement_get_a_ticket_each(receive, headers):
    announcement = receive(mail(message_id=FIRST, **headers))
    answers = [receive(mail(in_reply_to=FIRST, sender=each)) for each in (PAT, "sam@example.com")]
    assert len({announcement, *answers}) == 3
    assert receive(mail(in_reply_to=FIRST, sender=headers["sender"])) == announcement
    assert receive(bounce(FIRST)) == announcement


def test_a_reply_to_a_follow_up_joins_too(answered, receive):
    receive(mail(in_reply_to=OURS, message_id="<second@x>"))
    assert receive(mail("", attach={"a.png": b"x"}, in_reply_to="<second@x>")) == answered
    assert follow_ups(answered)[-1] == "(This mail has no text.)"


def test_a_reply_joins_the_ticket_that_its_own_was_merged_into(answered, receive, admin):
    survivor = desk.arrive()
    merge_tickets(duplicate=answered, into=survivor, by=admin)
    assert receive(mail(in_reply_to=OURS)) == survivor
    assert survivor.mails.get().follow_up == survivor.messages.get()


def test_the_mail_that_is_answered_outranks_older_references(answered, receive):
    other = receive(mail(message_id="<other@x>"))
    assert receive(mail(references=f"<other@x> {FIRST}", in_reply_to="<other@x>")) == other


def test_a_thread_with_two_mailboxes_stays_a_ticket_in_each(answered, receive):
    sales = Mailbox.objects.create(address="sales@example.com")
    theirs = receive(mail(message_id=FIRST), by=sales)
    reply = mail(in_reply_to=FIRST)
    assert [receive(reply), receive(reply, by=sales)] == [answered, theirs]


def test_the_same_subject_from_a_stranger_is_a_new_ticket(answered, receive):
    subject = f"Re: Invoice [{answered}]"
    assert receive(mail(subject=subject, sender="sam@example.com")) != answered


def test_a_first_mail_and_a_forward_keep_what_they_quote(answered, receive):
    assert receive(mail(QUOTING, in_reply_to="<unknown@x>")).body == QUOTING
    receive(mail(QUOTING, subject="Fwd: Invoice", references=FIRST))
    assert follow_ups(answered) == [QUOTING]


def test_an_automatic_answer_reopens_nothing(answered, receive):
    receive(mail("I am away.", in_reply_to=OURS, auto_submitted="auto-replied"))
    assert desk.fresh(answered).status == Status.RESOLVED
    assert answered.messages.last().is_automatic


def test_a_bounce_shows_on_its_ticket_and_reopens_nothing(answered, receive, agent):
    assert receive(bounce(OURS)) == answered
    assert desk.fresh(answered).status == Status.RESOLVED
    page = desk.signed_in(agent).get(answered.get_absolute_url()).text
    assert "could not be delivered" in page
    assert "550 No such user" in page


def test_our_own_reply_coming_back_adds_nothing(answered, receive):
    receive(mail(sender="help@example.com", message_id=OURS, in_reply_to=FIRST))
    assert (follow_ups(answered), desk.fresh(answered).status) == ([], Status.RESOLVED)


def test_a_first_reply_is_owed_only_to_a_person_who_can_be_answered(receive, mailbox):
    without_smtp = receive(mail())
    mailbox.smtp_host = "127.0.0.1"
    tickets = [without_smtp, receive(mail(auto_submitted="auto-generated")), receive(mail())]
    assert [bool(desk.fresh(each).reply_due_at) for each in tickets] == [False, False, True]
    assert not desk.fresh(receive(mail(sender=HELP))).reply_due_at


def test_a_contact_form_names_the_customer_as_requester(receive):
    ticket = receive(mail(sender=HELP, reply_to=PAT, message_id=FIRST))
    assert (ticket.requester, receive(mail(in_reply_to=FIRST))) == (PAT, ticket)


@pytest.mark.parametrize("sender", [HELP, "form@example.com"])
def test_a_contact_form_that_calls_itself_generated_can_be_answered(receive, mailbox, sender):
    mailbox.smtp_host = "127.0.0.1"
    mailbox.save()
    ticket = desk.fresh(receive(mail(sender=sender, reply_to=PAT, auto_submitted="auto-generated")))
    assert (ticket.requester, route_for(ticket).recipient) == (PAT, "pat@example.com")
    assert ticket.reply_due_at


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: mail(" ", subject="", attach={"scan.pdf": b"%PDF"}), "has no text"),
        (lambda: b"Subject: Log\n\n" + b"-" * 1_100_000, "too large"),
        (lambda: mail(attach={f"{n}.txt": b"x" for n in range(101)}), "too large"),
    ],
    ids=["a lone PDF", "a long body", "too many attachments"],
)
def test_a_mail_that_cannot_be_judged_waits_in_review(receive, service, make, reason):
    ticket = receive(make())
    desk.work()
    assert reason in Ticket.objects.in_review().get(pk=ticket.pk).review_reasons[0]


def test_a_mail_and_its_ticket_are_committed_together(mailbox, monkeypatch):
    monkeypatch.setattr("triage.mail.receiving.Attachment", None)
    with pytest.raises(AttributeError):
        receive_mail(raw=mail(), by=mailbox)
    assert not Ticket.objects.exists()


def test_an_html_attachment_is_downloaded_and_never_rendered(answered, receive, agent, outsider):
    raw = mail(in_reply_to=OURS, attach={'<b>"ü".html': b"<script>steal()</script>"})
    kept = receive(raw).mails.last()
    attachment = kept.attachments.get()
    page = desk.signed_in(agent).get(answered.get_absolute_url()).text
    assert "&lt;b&gt;&quot;ü&quot;.html" in page
    for path, content in [
        (f"/attachments/{attachment.pk}/", b"<script>steal()</script>"),
        (f"/mail/{kept.pk}/original/", raw),
    ]:
        response = desk.signed_in(agent).get(path)
        assert (path in page, response.content) == (True, content)
        assert response["Content-Type"] == "application/octet-stream"
        assert response["Content-Disposition"].startswith("attachment; filename")
        assert response["X-Content-Type-Options"] == "nosniff"
        assert desk.signed_in(outsider).get(path).status_code == 404
    assert desk.signed_in(agent).get(f"/attachments/{'9' * 30}/").status_code == 404


def test_a_duplicates_files_open_for_whoever_has_the_kept_ticket(
    answered, receive, judged, admin, outsider
):
    kept = receive(mail(in_reply_to=OURS, attach={"bill.pdf": b"%PDF"})).mails.last()
    survivor = judged(department="sales")
    merge_tickets(duplicate=answered, into=survivor, by=admin)
    client, stranger = map(desk.signed_in, (outsider, desk.add_user("stranger", "technical")))
    page = client.get(survivor.get_absolute_url()).text
    for path in (f"/attachments/{kept.attachments.get().pk}/", f"/mail/{kept.pk}/original/"):
        assert path in page
        assert (client.get(path).status_code, stranger.get(path).status_code) == (200, 404)


def test_a_page_loads_mails_in_two_queries_without_their_bytes(
    answered, receive, django_assert_num_queries
):
    for _ in range(3):
        receive(mail(in_reply_to=OURS, attach={"a.pdf": b"a", "b.pdf": b"b"}))
    with django_assert_num_queries(2) as queries:
        mails = mails_of([answered])
        sizes = [each.size for one in mails.following.values() for each in one.attachments.all()]
    assert (sizes, mails.first[answered.pk].message_id) == ([1] * 6, FIRST)
    assert not any('"raw"' in each["sql"] or '"content"' in each["sql"] for each in queries)
