import threading

import pytest

from tests.support.desk import act, arrive, at_once, fresh, post_from, signed_in
from tests.support.full_disk import disk_full_at
from triage.errors import Refused
from triage.mail.models import Mailbox
from triage.outages import postponed_by_outage
from triage.replies import outbox
from triage.replies.models import Delivery, SavedReply
from triage.replies.sending import send_due
from triage.replies.tasks import send_replies
from triage.replies.writing import write_reply
from triage.tickets.choices import Status
from triage.tickets.models import Ticket
from triage.tickets.search import search

HOUR = 3600


def submit(user, ticket, text="We have refunded you.", **fields):
    form = {"text": text, "ticket": f"{ticket.pk}:{ticket.revision}", **fields}
    return post_from(ticket.get_absolute_url(), user, f"/tickets/{ticket.pk}/reply/", form).text


def page_of(user, ticket):
    return signed_in(user).get(ticket.get_absolute_url()).text


def test_a_reply_joins_the_customers_thread_and_their_answer_joins_ours(mailed, relay, agent):
    first, second = "<1@example.com>", f"<{'2' * 70}@example.com>"
    ticket = mailed(subject="RE: Re: Rückerstattung", message_id=first)
    ticket = mailed("Hello?", message_id=second, in_reply_to=first, sender="cc@example.com")
    mailed("Away", in_reply_to=first, auto_submitted="auto-replied")
    assert "on its way" in submit(agent, ticket, "Grüße\0\r\n.\r\nzebra", then="pending")
    send_due()
    (sent,) = relay.taken
    assert sent.envelope.rcpt_tos == ["pat@example.com"]
    assert sent["From"] == '"Müller & Co, Support" <help@example.com>'
    assert sent["Subject"] == "Re: Rückerstattung"
    assert (sent["In-Reply-To"].strip(), sent["References"].split()) == (second, [first, second])
    assert sent.get_content().splitlines() == ["Grüße", ".", "zebra"]
    assert fresh(ticket).status == Status.PENDING
    assert "sent to pat@example.com" in page_of(agent, ticket)
    assert list(search(Ticket.objects.all(), "zebra")) == [ticket]
    assert mailed("Thanks", in_reply_to=sent["Message-ID"]) == ticket
    assert fresh(ticket).status == Status.OPEN


def test_an_open_page_is_sent_again_only_when_a_note_or_reply_has_changed(mailed, agent):
    ticket, client = mailed(), signed_in(agent)
    for change in (
        lambda: post_from("/tickets/", agent, f"/tickets/{ticket.pk}/note/", {"text": "Hm."}),
        lambda: submit(agent, fresh(ticket)),
        send_due,
    ):
        stamp = client.get(ticket.get_absolute_url()).context["stamp"]
        assert client.get(f"/tickets/{ticket.pk}/pulse/?stamp={stamp}").text == ""
        change()
        assert client.get(f"/tickets/{ticket.pk}/pulse/?stamp={stamp}")["HX-Retarget"] == "#pane"


def test_the_thread_is_in_time_order_and_stays_text(mailed, agent):
    ticket = mailed(message_id="<1@example.com>")
    submit(agent, ticket, "<i>one</i>")
    post_from("/tickets/", agent, f"/tickets/{ticket.pk}/note/", {"text": "<i>two</i>"})
    mailed("<i>three</i>", in_reply_to="<1@example.com>", attach={"four.pdf": b"x"})
    page = page_of(agent, ticket)
    places = [page.index(each) for each in ("&gt;one", "&gt;two", "&gt;three", "four.pdf")]
    assert places == sorted(places)
    assert "<i>" not in page
    assert "has the last word" in page
    submit(agent, fresh(ticket))
    assert "has the last word" not in page_of(agent, ticket)


@pytest.mark.parametrize(
    "subject",
    ["Hi\r\nBcc: x@example.com", "=?utf-8?q?Hi=0D=0ABcc:_x@example.com?=", "é" * 9000, ""],
    ids=range(4),
)
def test_a_subject_never_becomes_another_header(mailbox, relay, admin, subject):
    ticket = arrive(subject=subject, requester="Pat <pat@müller.example>")
    write_reply(ticket=ticket, body="x" * 5000, by=admin)
    send_due()
    (sent,) = relay.taken
    assert (sent["Bcc"], sent.envelope.rcpt_tos) == (None, ["pat@xn--mller-kva.example"])
    assert sent["Subject"].strip().startswith("Re: ")


def test_it_goes_by_the_tickets_own_mailbox_while_that_can_send(mailed, relay, agent):
    ticket = mailed(by=relay.mailbox("billing@example.com"))
    for text in ("One", "Two"):
        write_reply(ticket=ticket, body=text, by=agent)
        send_due()
        Mailbox.objects.filter(address="billing@example.com").update(is_active=False)
    senders = [sent.envelope.mail_from for sent in relay.taken]
    assert senders == ["billing@example.com", "help@example.com"]


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"source": "sample"}, "A sample has no customer"),
        ({"is_history": True}, "history is never answered"),
        ({"status": "spam"}, "out of spam"),
        ({"requester": "Pat"}, "no mail address"),
        ({"requester": "(" * 1000}, "no mail address"),
        ({"requester": "pat@example.com\r\nBcc: x@example.com"}, "no mail address"),
        ({"requester": "Help@example.com"}, "your own mailboxes"),
    ],
)
def test_the_page_says_why_a_reply_can_only_be_copied(mailbox, admin, fields, why):
    ticket = arrive(requester=fields.get("requester", "pat@example.com"))
    Ticket.objects.update(**fields)
    page = page_of(admin, ticket)
    assert why in page
    assert "Write a reply to copy" in page
    assert "/reply/" not in page
    with pytest.raises(Refused, match=why):
        write_reply(ticket=ticket, body="Hello", by=admin)


def test_nothing_is_sent_to_a_machine_or_without_a_mailbox(mailed, agent):
    ticket = mailed(auto_submitted="auto-generated")
    assert "sent by a machine" in submit(agent, ticket)
    Mailbox.objects.update(smtp_host="")
    assert "needs a mailbox that can send" in submit(agent, ticket)
    assert not ticket.messages.exists()


def test_a_refused_reply_leaves_nothing_and_keeps_its_draft(mailed, service, agent, outsider):
    stale = mailed(message_id="<1@example.com>")
    ticket = mailed("Never mind", in_reply_to="<1@example.com>")
    service.answer(department_applies=False)
    in_review = mailed("Something else")
    for page in (
        submit(agent, stale),
        submit(agent, ticket, " "),
        submit(agent, ticket, "x" * 20_001),
        submit(agent, in_review, then="pending"),
    ):
        assert "Your reply was not sent" in page
        assert 'data-about="reply' not in page
    submit(outsider, ticket)
    assert not Delivery.objects.exists()


def test_a_double_submit_and_two_workers_send_once(transactional_db, mailed, relay, agent, later):
    ticket = mailed()
    given = {"ticket": ticket, "body": "Any news?", "by": agent}
    first, second = at_once(*[lambda: write_reply(**given, seen=0, then=Status.PENDING)] * 2)
    assert at_once(send_due, send_due) == [None, None]
    assert (first, len(relay.taken)) == (second, 1)
    later(HOUR)
    assert write_reply(**given) != first


def test_the_chore_does_not_wait_for_the_server(transactional_db, mailed, relay, agent):
    write_reply(ticket=mailed(), body="Hello", by=agent)
    has_returned = threading.Event()
    relay.on_mail = lambda: has_returned.wait(10)
    send_replies()
    (sender,) = [thread for thread in threading.enumerate() if thread.name == "replies"]
    assert not relay.taken
    has_returned.set()
    sender.join()
    assert Delivery.objects.get().sent_at


def test_a_passing_failure_shows_and_is_retried_under_one_id(mailed, relay, agent, later):
    ticket, relay.answers = mailed(), ["451 Try later"] * 2
    submit(agent, ticket, then="resolved")
    tries = []
    for seconds in (0, 29, 2, 59, 2):
        later(seconds)
        send_due()
        tries.append(len(relay.offered))
        assert ("451 Try later" in page_of(agent, ticket)) == (not relay.taken)
    assert tries == [1, 1, 2, 2, 3]
    assert len({sent["Message-ID"] for sent in relay.offered}) == 1
    assert fresh(ticket).status == Status.RESOLVED


def test_a_rejected_reply_reopens_its_ticket(mailed, agent):
    ticket = mailed(sender="nobody@example.com")
    submit(agent, ticket, then="resolved")
    send_due()
    assert (fresh(ticket).status, fresh(ticket).replied_at) == (Status.OPEN, None)
    assert "550 No such user”. The customer does not have" in page_of(agent, ticket)


def test_one_that_was_given_up_can_be_sent_again(mailed, relay, agent, outsider, later):
    ticket, relay.answers = mailed(), ["451 Try later"] * outbox.MAX_ATTEMPTS
    reply = write_reply(ticket=ticket, body="Hello", by=agent)
    for _ in range(outbox.MAX_ATTEMPTS + 1):
        send_due()
        later(HOUR + 1)
    assert Delivery.objects.get().is_given_up
    address = f"/tickets/{ticket.pk}/resend/{reply.pk}/"
    assert post_from("/tickets/", outsider, address).status_code == 404
    post_from("/tickets/", agent, address)
    send_due()
    assert len(relay.taken) == 1
    assert fresh(ticket).replied_at
    assert "has been sent" in post_from("/tickets/", agent, address).text
    assert "has been sent" in post_from("/tickets/", agent, f"{address[:-1]}{'9' * 30}/").text


def test_a_duplicates_reply_is_sent_again_from_the_kept_ticket(
    mailed, judged, relay, admin, outsider
):
    duplicate, relay.answers = mailed(), ["451 Try later"]
    reply = write_reply(ticket=duplicate, body="Hello", by=admin)
    send_due()
    kept = judged(department="sales")
    act(admin, fresh(duplicate), action=f"merge:{kept.pk}")
    address = f"/tickets/{duplicate.pk}/resend/{reply.pk}/"
    assert address in page_of(outsider, kept)
    assert "sent again in a moment" in post_from(kept.get_absolute_url(), outsider, address).text


def test_a_dead_workers_reply_is_taken_over(mailed, relay, agent, later):
    write_reply(ticket=mailed(), body="Hello", by=agent)
    abandoned = outbox.claim_next()
    send_due()
    assert not relay.taken
    later(61)
    send_due()
    outbox.record_failure(abandoned, "Too late", is_final=True)
    assert (len(relay.taken), Delivery.objects.get().last_error) == (1, "")


def test_a_database_error_before_the_send_only_delays_it(
    transactional_db, mailed, relay, agent, later
):
    write_reply(ticket=mailed(), body="Hello", by=agent)
    with disk_full_at("mail_mailbox"):
        send_due()
    assert not Delivery.objects.get().is_given_up
    later(31)
    send_due()
    assert len(relay.taken) == 1


def test_an_outage_just_after_the_send_does_not_repeat_it(
    transactional_db, mailed, relay, agent, later
):
    write_reply(ticket=mailed(), body="Hello", by=agent)
    with disk_full_at('"sent_at" = ', times=2), postponed_by_outage("replies"):
        send_due()
    later(HOUR)
    send_due()
    assert (len(relay.taken), Delivery.objects.get().attempts) == (1, 1)


def test_a_send_that_outlasted_its_lease_still_counts(mailed, agent, later):
    write_reply(ticket=mailed(), body="Hello", by=agent)
    slow = outbox.claim_next()
    later(61)
    successor = outbox.claim_next()
    outbox.record_sent(slow)
    outbox.record_failure(successor, "451 Try later", is_final=False)
    later(HOUR)
    assert not outbox.claim_next()


def test_an_admin_keeps_the_saved_replies_that_agents_see(admin, agent):
    client, address = signed_in(admin), "/admin/replies/savedreply/"
    client.post(f"{address}add/", {"title": "Refund", "body": 'It is "<done>"'})
    assert "Refund" in client.get(address).text
    assert "It is &quot;&lt;done&gt;" in signed_in(agent).get("/tickets/menus/").text
    client.post(f"{address}{SavedReply.objects.get().pk}/delete/", {"post": "yes"})
    assert not SavedReply.objects.exists()
