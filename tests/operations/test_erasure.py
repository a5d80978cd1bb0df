import io
import logging
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.support.checks import checked, judged_about, standing, teach
from tests.support.desk import Api, act, arrive, fresh, signed_in, work
from tests.support.files import run_import, saved
from tests.support.full_desk import add_mailbox
from tests.support.mails import mail
from tests.support.replays import be_strict, replayed
from tests.support.reports import count_all, totals
from tests.support.webhooks import subscribe
from triage.assist.drafts.models import Draft
from triage.inbox.saving import save_view
from triage.intake.follow_ups import accept_follow_up
from triage.learning.examples import add_example
from triage.learning.models import FittedModel, Learner
from triage.mail.fetching import _take
from triage.mail.receiving import receive_mail
from triage.operations.backup.archive import zstd
from triage.operations.backup.saving import back_up
from triage.operations.erasure import requesters
from triage.operations.erasure.requesters import erase_requester, preview_erasure
from triage.operations.erasure.retention import erase_due_batch, preview_retention, set_retention
from triage.operations.models import Erasure, Retention
from triage.operations.tasks import erase
from triage.replies.writing import write_reply
from triage.routing.actions.annotating import add_note
from triage.routing.actions.labelling import label_ticket
from triage.routing.actions.merging import merge_tickets
from triage.routing.training.runs import train_once
from triage.tickets.models import Ticket
from triage.tickets.requesters import requester_key
from triage.tickets.search import search
from triage.webhooks.queueing import queue_deliveries

PAT = "zqxjvpat@example.com"
PAGE = "/admin/operations/erasure/"
DAY = 86_400


def erase_pat():
    return erase_requester(requester=PAT, by="A test")


def run(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def resolved(by, body="My invoice is wrong.", **fields):
    ticket = arrive(body, **fields)
    work()
    act(by, fresh(ticket), action="status:resolved")
    return fresh(ticket)


def left():
    return set(Ticket.objects.all())


def plant(admin, folder):
    """Marked text from Pat by every way in, and in every place it spreads to. Gives Sam's."""
    mailbox = add_mailbox()
    subscribe("http://127.0.0.1:9/hooks")
    rows = (
        f"id,body,group,requester\n1,zqxjvimported text,billing,{PAT}\n2,Kept row,billing,a@b.c\n"
    )
    run_import(saved(folder, rows), "--history")
    long = " ".join(f"zqxjvword{number}" for number in range(3000))
    Api().post(
        {"body": f"zqxjvapi {long}", "requester": PAT.upper(), "metadata": {"a": "zqxjvmeta"}}
    )
    sender = f"Zqxjv Pat <{PAT}>"
    first = mail(
        "zqxjvmail", subject="zqxjvsubject", sender=sender, attach={"zqxjv.txt": b"zqxjvfile"}
    )
    mailed = receive_mail(raw=first, by=mailbox).ticket
    sams = mail("Sam has a question.", sender="sam@example.com", message_id="<sam@x>")
    sams = receive_mail(raw=sams, by=mailbox).ticket
    receive_mail(raw=mail("zqxjvcopied in", sender=sender, in_reply_to="<sam@x>"), by=mailbox)
    accept_follow_up(ticket=sams, body="zqxjvposted", author=PAT)
    accept_follow_up(ticket=sams, body="Sam adds a detail.", author="sam@example.com")
    duplicate = arrive("zqxjvduplicate", requester=PAT)
    work()
    label_ticket(ticket=mailed, answers={"department": "technical"}, by=admin)
    add_note(ticket=mailed, body="zqxjvnote", by=admin)
    write_reply(ticket=mailed, body="zqxjvreply", by=admin)
    act(admin, fresh(mailed), action="tag", text="zqxjvtag")
    merge_tickets(duplicate=duplicate, into=sams, by=admin)
    for text in ("ZQXJVduplicate", f"Write to {PAT}.", "A kept example"):
        add_example(text=text, criterion="department", option="billing")
    save_view(owner=admin, name="Theirs", query="requester=Zqxjv+Pat+%3Czqxjvpat%40example.com%3E")
    save_view(owner=admin, name="Kept", query="requester=not-zq%40example.com")
    unrelated = arrive("Another matter.")
    Draft.objects.create(ticket=unrelated, agent=admin, text="zqxjvdraft").drew_on.add(mailed)
    Draft.objects.create(ticket=sams, agent=admin, text="zqxjvdraft")
    train_once()
    replayed(admin, be_strict)
    queue_deliveries()
    count_all()
    return sams


def backed_up(path):
    back_up(path=path)
    return zstd.decompress(path.read_bytes()).lower()


def test_no_trace_is_left_in_a_backup_or_in_the_database_files(
    transactional_db, admin, local_models, settings, tmp_path, caplog
):
    settings.WEBHOOK_ALLOW = ["127.0.0.1"]
    sams = plant(admin, tmp_path)
    assert b"zqxjvsubject" in bytes(FittedModel.objects.get().weights)
    figures = totals(admin)

    with caplog.at_level(logging.INFO, "triage"):
        assert "Waiting for the model" in run("erase_requester", PAT, "--yes")
    train_once()
    erase()

    erasure = Erasure.objects.get()
    assert (erasure.tickets, erasure.follow_ups, erasure.stage) == (4, 2, "done")
    assert "erased one requester" in caplog.text
    assert "zqxjv" not in caplog.text
    stored = backed_up(tmp_path / "after")
    assert not [line[:200] for line in stored.splitlines() if b"zqxjv" in line]
    assert requester_key(PAT).encode() not in stored
    for kept in (b"kept row", b"a kept example", b"not-zq", b"sam adds a detail"):
        assert kept in stored
    assert b"zqxjv" not in bytes(FittedModel.objects.get().weights)
    assert list(search(Ticket.objects.all(), "question detail")) == [sams]
    assert "Sam adds a detail." in signed_in(admin).get(sams.get_absolute_url()).text
    count_all()
    assert totals(admin) == figures
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        for file in database.parent.glob(f"{database.name}*"):
            # In another process, since closing the file here would drop SQLite's locks on it.
            assert subprocess.run(["grep", "-qaiE", "zqxjv|word29", file]).returncode == 1


def test_an_erased_mail_is_not_taken_again_but_a_new_one_is(db):
    mailbox, raw = add_mailbox(), mail(sender=PAT)
    receive_mail(raw=raw, by=mailbox)
    erase_pat()
    assert _take(1, SimpleNamespace(fetch=lambda uid: raw), mailbox)
    assert not left()
    assert receive_mail(raw=mail("Hello again.", sender=PAT), by=mailbox).is_new


def test_a_certified_model_is_replaced_and_its_successor_tested(admin, local_models):
    pats = arrive("zqxjvtopic of their own", requester=PAT)
    work()
    label_ticket(ticket=pats, answers={"department": "technical"}, by=admin)
    checked(300)
    train_once()
    assert standing().is_certified
    teach("crash", by=admin, department="technical")
    train_once()
    assert FittedModel.objects.count() == 2
    erase_pat()
    train_once()
    assert b"zqxjv" not in bytes(FittedModel.objects.get().weights)
    assert standing().is_certified


def test_a_certificate_does_not_keep_the_model_when_its_successor_fails(admin, local_models):
    pats = arrive("crash of their own", requester=PAT)
    work()
    label_ticket(ticket=pats, answers={"department": "technical"}, by=admin)
    checked(300, "crash", department="technical")
    train_once()
    assert standing().is_certified
    erase_pat()
    train_once()
    assert not FittedModel.objects.exists()
    assert not standing().is_certified


def test_a_local_model_goes_too_while_a_hosted_backend_judges(admin, local_models, settings):
    Ticket.objects.filter(pk=teach("crash", by=admin, department="technical").pk).update(
        requester_key=requester_key(PAT)
    )
    train_once()
    settings.BACKEND = "systemone"
    train_once()
    assert Learner.objects.get().active
    erase_pat()
    train_once()
    assert not FittedModel.objects.exists()


def test_someone_elses_duplicate_is_reopened_only_if_it_was_still_owed_work(admin, local_models):
    survivors = [arrive(requester=PAT), resolved(admin, requester=PAT)]
    duplicates = [judged_about("invoice"), resolved(admin)]
    for duplicate, survivor in zip(duplicates, survivors, strict=True):
        merge_tickets(duplicate=duplicate, into=survivor, by=admin)
    erase_pat()
    assert [fresh(each).status for each in duplicates] == ["open", "resolved"]
    for each in duplicates:
        assert signed_in(admin).get(each.get_absolute_url()).status_code == 200


def test_someone_elses_duplicate_gets_back_what_they_wrote_since_the_merge(admin):
    mailbox, sam = add_mailbox(), "sam@example.com"
    pats = arrive(requester=PAT)
    sams = receive_mail(raw=mail(sender=sam, message_id="<sam@x>"), by=mailbox).ticket
    merge_tickets(duplicate=sams, into=pats, by=admin)
    receive_mail(raw=mail("Still broken.", sender=sam, in_reply_to="<sam@x>"), by=mailbox)
    accept_follow_up(ticket=sams, body="Since Tuesday.", author=sam)
    accept_follow_up(ticket=pats, body="Mine too.", author=PAT)
    assert pats.messages.count() == 3
    erase_pat()
    assert [each.body.strip() for each in sams.messages.all()] == [
        "Still broken.",
        "Since Tuesday.",
    ]
    assert sams.mails.count() == 2
    assert list(search(Ticket.objects.all(), "tuesday")) == [sams]


def test_a_bare_name_spares_a_namesakes_follow_ups_and_views(admin):
    namesakes, others = arrive(requester="Bill Lee <lee@example.com>"), arrive(requester=PAT)
    for ticket in (namesakes, others):
        accept_follow_up(ticket=ticket, body="More.", author="Bill")
    view = save_view(owner=admin, name="Kept", query="requester=a%40example.com&q=bill")
    erase_requester(requester="Bill", by="A test")
    assert (namesakes.messages.count(), others.messages.count(), fresh(view)) == (1, 0, view)


def test_it_takes_every_batch_and_nobody_with_a_like_address(db, monkeypatch):
    monkeypatch.setattr(requesters, "BATCH", 2)
    others = [arrive(requester=each) for each in (f"x{PAT}", f"{PAT}.au", "")]
    for other in others:
        accept_follow_up(ticket=other, body="More.", author=other.requester)
    for number in range(5):
        arrive(f"Number {number}", requester=f"Pat <{PAT}>")
    erasure = erase_pat()
    assert (erasure.tickets, erasure.follow_ups, left()) == (5, 0, set(others))
    assert preview_erasure(PAT).is_empty


def test_the_command_only_shows_until_told(db):
    ticket = arrive(requester=PAT)
    assert "Tickets: 1 (1 unfinished)" in run("erase_requester", PAT)
    with pytest.raises(CommandError, match="Give the requester"):
        run("erase_requester", " ", "--yes")
    assert left() == {ticket}


def test_only_an_admin_key_erases_and_only_with_confirm(api):
    ticket, path = arrive(requester=PAT), "/api/v1/erasures/"
    for role in ("agent", "intake"):
        assert Api(role).post({"requester": PAT, "confirm": True}, path).status_code == 403
    for requester in ("", " ", "\0", "x" * 1001, None):
        assert api.post({"requester": requester, "confirm": True}, path).status_code in (400, 422)
    counts = {"tickets": 1, "follow_ups": 0, "unread_files": 0}
    assert api.post({"requester": PAT}, path).json() == {"id": None, **counts}
    assert left() == {ticket}
    answer = api.post({"requester": PAT, "confirm": True}, path).json()
    assert answer == {"id": Erasure.objects.get(by="admin (API key)").pk, **counts}
    assert api.post({"requester": PAT, "confirm": True}, path).json()["id"] is None


def test_the_page_previews_then_erases(admin):
    ticket, client = arrive(subject="<b>Late</b>", requester=PAT), signed_in(admin)
    assert "&lt;b&gt;Late" in client.post(f"{PAGE}requester/", {"requester": PAT}).text
    assert "Nothing is stored" in client.post(f"{PAGE}requester/", {"requester": "x\0"}).text
    assert "Give the requester" in client.post(f"{PAGE}requester/", follow=True).text
    assert left() == {ticket}
    page = client.post(f"{PAGE}requester/", {"requester": PAT, "confirm": "1"}, follow=True).text
    assert ("1 ticket<" in page, PAT in page, left()) == (True, False, set())


def test_the_page_previews_sets_and_ends_retention(admin, local_models, later):
    resolved(admin)
    later(40 * DAY)
    client = signed_in(admin)
    assert "1 ticket would be erased" in client.post(f"{PAGE}retention/", {"days": 30}).text
    for days in ("0", "-1", "x", "9" * 30, "36501"):
        page = client.post(f"{PAGE}retention/", {"days": days, "confirm": "1"}, follow=True)
        assert "Give a whole number" in page.text
    assert not Retention.objects.exists()
    page = client.post(f"{PAGE}retention/", {"days": 30, "confirm": "1"}, follow=True)
    assert "<b>30 days</b>" in page.text
    assert "Every ticket is kept" in client.post(f"{PAGE}keep/", follow=True).text


def test_retention_takes_what_has_long_been_finished_and_keeps_the_totals(
    admin, local_models, later
):
    old, its_duplicate, noted, survivor = (resolved(admin) for _ in range(4))
    spam, late_spam, still_open, its_twin, late = (judged_about("invoice") for _ in range(5))
    merge_tickets(duplicate=its_duplicate, into=old, by=admin)
    merge_tickets(duplicate=its_twin, into=still_open, by=admin)
    label_ticket(ticket=spam, answers={"is_spam": "true"}, by=admin)
    later(40 * DAY)
    label_ticket(ticket=late_spam, answers={"is_spam": "true"}, by=admin)
    add_note(ticket=noted, body="They rang today.", by=admin)
    act(admin, fresh(late), action="status:resolved")
    merge_tickets(duplicate=resolved(admin), into=survivor, by=admin)
    count_all()
    everything, figures = left(), totals(admin)
    erase()
    assert left() == everything

    assert preview_retention(30).tickets == 3
    set_retention(days=30, by="A test")
    assert (erase_due_batch(), erase_due_batch()) == (True, False)
    count_all()
    assert everything - left() == {old, its_duplicate, spam}
    assert totals(admin) == figures
    with pytest.raises(CommandError, match="--forget-erased"):
        run("rebuild_reports")


def test_a_recent_note_on_a_duplicate_keeps_the_thread(admin, local_models, later):
    survivor, duplicate = resolved(admin), resolved(admin)
    merge_tickets(duplicate=duplicate, into=survivor, by=admin)
    later(40 * DAY)
    assert preview_retention(30).tickets == 2
    add_note(ticket=duplicate, body="They rang today.", by=admin)
    assert preview_retention(30).tickets == 0


def test_retention_waits_for_the_reports_to_count_a_ticket(admin, local_models, later):
    ticket = resolved(admin)
    later(3 * DAY)
    set_retention(days=1, by="A test")
    assert (erase_due_batch(), left()) == (False, {ticket})
    count_all()
    assert (erase_due_batch(), left()) == (True, set())
