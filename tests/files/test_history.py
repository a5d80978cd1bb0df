import random
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.utils import timezone

from tests.support.checks import judged_about, standing
from tests.support.desk import act, arrive, fresh, signed_in, whereabouts, work
from tests.support.files import column, history, on_wire, run_import, saved, started
from triage.files import loading
from triage.files.importing import undo_import
from triage.files.leases import claim, claimable
from triage.files.models import Chunk, Import
from triage.files.running import advance
from triage.learning import drawing
from triage.learning.models import Measurement
from triage.reports.models import DayTotal
from triage.reports.totalling import count_slice
from triage.routing import giving_way
from triage.routing.actions.undoing import undo_last
from triage.routing.models import Job
from triage.routing.training.runs import train_once
from triage.tickets.models import Event, Label, SpotCheck, Ticket

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(drawing, "chance", random.Random(0))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(loading, "BATCH_ROWS", 2)


def test_history_is_solved_on_its_own_dates_and_sets_nothing_off(tmp_path, agent):
    content = "body,Group,Status,Assignee,Created at,Solved at,Urgent,Frustration\n"
    content += "Refund,Billing,Open,agent,2020-03-01,2020-03-02,yes,Very angry\n"
    run_import(saved(tmp_path, content), "--history")
    ticket = Ticket.objects.get()
    assert (ticket.status, ticket.is_history, ticket.due_at, ticket.assignee) == (
        "resolved",
        True,
        None,
        None,
    )
    assert (ticket.created_at, ticket.resolved_at) == tuple(
        datetime(2020, 3, d, tzinfo=UTC) for d in (1, 2)
    )
    assert whereabouts(ticket) == ("confirmed", "billing", "urgent")
    labels = {(label.criterion, label.origin) for label in ticket.labels.all()}
    assert labels == {(key, "import") for key in ("department", "is_urgent", "frustration")}
    Ticket.objects.update(is_counted=False)
    count_slice()
    assert (Job.objects.exists(), DayTotal.objects.exists()) == (False, False)
    assert not Event.objects.filter(is_handled=False).exists()
    assert (
        "Arrived from a file" in signed_in(agent).get(ticket.get_absolute_url(), follow=True).text
    )


def test_history_stays_put_when_tagged_and_gets_a_fresh_clock_when_reopened(tmp_path, admin):
    run_import(
        saved(tmp_path, "body,group,created\nA,sales,2026-03-01\nB,,2026-03-01\n"), "--history"
    )
    placed, unplaced = Ticket.objects.order_by("pk")
    act(admin, placed, action="tag", text="old")
    assert (whereabouts(placed)[1], fresh(placed).due_at) == ("sales", None)
    act(admin, fresh(placed), unplaced, action="status:open")
    assert [whereabouts(each)[:2] for each in (placed, unplaced)] == [
        ("confirmed", "sales"),
        ("review", None),
    ]
    assert not fresh(placed).is_history
    assert fresh(placed).due_at > timezone.now()


def test_history_that_was_reopened_by_mistake_is_history_again_after_undo(tmp_path, admin):
    run_import(saved(tmp_path, "body,group,created\nA,sales,2026-03-01\n"), "--history")
    kept = Ticket.objects.values("is_history", "resolved_at", "restarted_at", "due_at", "paused_at")
    before = kept.get()
    act(admin, Ticket.objects.get(), action="status:open")
    undo_last(by=admin)
    assert kept.get() == before


def test_open_tickets_are_judged_after_live_ones_and_keep_what_people_said(tmp_path, service):
    run_import(saved(tmp_path, "body,group,priority\nOld,,\nOlder,sales,High\n"))
    live = arrive("New")
    work()
    assert Event.objects.filter(kind="judged").first().ticket == live
    unplaced, placed, _ = Ticket.objects.order_by("pk")
    assert whereabouts(unplaced) == ("auto", "billing", "low")
    assert whereabouts(placed) == ("confirmed", "sales", "high")


def test_history_trains_and_ends_on_a_certified_result(tmp_path, local_models):
    said = run_import(saved(tmp_path, history(600)), "--history", "--wait")
    assert "On your history, 100% would route themselves, at most 5% wrongly." in said
    assert standing().is_certified
    assert len(local_models.fits[-1]) == 600 - SpotCheck.objects.count()
    assert whereabouts(judged_about("crash"))[1] == "technical"
    # The file said nothing of urgency or spam, so it is no evidence about them.
    counts = dict(Measurement.objects.values_list("criterion", "check_count"))
    assert (counts["is_urgent"], counts["is_spam"]) == (0, 0)


def test_a_short_history_gives_a_wide_bound_and_says_so(tmp_path, local_models):
    said = run_import(saved(tmp_path, history(40)), "--history", "--wait")
    assert "not yet certified" in said
    assert Import.objects.get().result.error > 0.1


def test_copies_of_a_text_stay_on_one_side(tmp_path, local_models, small_batches):
    content = "body,group\n" + "".join(f"text{n % 30},billing\n" for n in range(60))
    run_import(saved(tmp_path, content), "--history", "--wait")
    held_out = list(SpotCheck.objects.values_list("ticket__body", flat=True))
    taught = {example.embedding.decode() for example in local_models.fits[-1]}
    assert held_out
    assert sorted([*held_out, *taught]) == sorted(f"text{n}" for n in range(30))


def test_a_long_history_gives_a_result_from_a_sample_first(tmp_path, local_models, monkeypatch):
    monkeypatch.setattr("triage.learning.lessons.IMPORTS_READ_FIRST", 10)
    monkeypatch.setattr("triage.files.measuring.MOST_STUDIED", 30)
    run_import(saved(tmp_path, history(80)), "--history", "--wait")
    file = Import.objects.get()
    assert (file.state, len(local_models.fits[-1]), bool(file.result)) == ("studying", 10, True)
    advance(file.pk)
    assert (fresh(file).state, len(local_models.fits[-1])) == ("done", 30)
    assert len(local_models.embedded) == 30 + SpotCheck.objects.count()


def test_a_hosted_model_judges_only_what_is_held_out(tmp_path, service):
    file = started(saved(tmp_path, history(40)))
    advance(file.pk)
    assert fresh(file).state == "measuring"
    work()
    advance(file.pk)
    judged = Ticket.objects.exclude(judgment=None).count()
    assert 0 < judged == SpotCheck.objects.count() == fresh(file).result.checks < 20
    assert ({*column("status")}, {*column("due_at")}) == ({"resolved"}, {None})
    assert (
        on_wire("department", "priority") == [["billing", "normal"], ["technical", "normal"]] * 20
    )


def test_history_takes_nothing_from_the_live_spot_checks(tmp_path):
    run_import(saved(tmp_path, history(200)), "--history")
    drawing.set_daily_budget(checks=10)
    for number in range(30):
        arrive(f"Live {number}")
    assert SpotCheck.objects.open().count() >= 4


def test_a_load_that_was_killed_resumes_where_it_stopped(
    tmp_path, monkeypatch, later, small_batches
):
    file, pauses = started(saved(tmp_path, "body\n" + "Same\n" * 5)), iter([False, True])

    def die_at_second_batch(**_):
        if next(pauses, False):
            raise KeyboardInterrupt

    monkeypatch.setattr(loading, "give_way", die_at_second_batch)
    with pytest.raises(KeyboardInterrupt):
        advance(file.pk)
    assert (Ticket.objects.count(), claim(file.pk)) == (2, None)
    later(20)
    advance(file.pk)
    assert (fresh(file).state, fresh(file).added, Ticket.objects.count()) == ("done", 5, 5)
    assert not Chunk.objects.exists()


def test_a_load_pauses_while_a_live_ticket_waits(tmp_path, service, monkeypatch):
    file, live = started(saved(tmp_path, history(2))), arrive()
    clock = SimpleNamespace(monotonic=lambda: 0, sleep=lambda _: work())
    monkeypatch.setattr(giving_way, "time", clock)
    advance(file.pk, states=["loading"])
    assert Event.objects.first().ticket == live


def test_a_file_that_keeps_killing_the_worker_fails_and_lets_the_next_load(tmp_path, later):
    first, second = (started(saved(tmp_path, f"body\n{text}\n")) for text in "AB")
    for _ in range(3):
        assert list(claimable()) == [first]
        claim(first.pk)
        later(20)
    advance(first.pk)
    advance(second.pk)
    assert (fresh(first).state, column("body")) == ("failed", ["B"])
    assert not Chunk.objects.exists()


def test_an_undo_stops_a_load_under_way(tmp_path, monkeypatch, small_batches):
    file = started(saved(tmp_path, history(6)))
    monkeypatch.setattr(
        loading, "give_way", lambda **_: fresh(file).added and undo_import(file=file)
    )
    advance(file.pk)
    assert Ticket.objects.count() == 2
    advance(file.pk)
    assert (fresh(file).state, Ticket.objects.count(), Chunk.objects.count()) == ("undone", 0, 0)


def test_an_undo_takes_back_tickets_lessons_and_the_certificate(tmp_path, local_models, admin):
    own = arrive("invoice of our own")
    work()
    run_import(saved(tmp_path, history(600)), "--history", "--wait")
    worked_on = Ticket.objects.get(external_id="0")
    act(admin, worked_on, action="status:open")
    assert "Removed 599; kept 1" in run_import("--undo", Import.objects.get().pk)
    assert (column("pk"), Label.objects.count()) == ([own.pk, worked_on.pk], 1)
    train_once()
    assert not standing().is_certified
    assert whereabouts(judged_about("crash"))[1] == "billing"


def test_an_undo_spares_a_ticket_that_was_tagged_through_the_api(tmp_path, api):
    run_import(saved(tmp_path, history(2)), "--history")
    api.patch(Ticket.objects.get(external_id="0"), tags=["vip"])
    assert "Removed 1; kept 1" in run_import("--undo", Import.objects.get().pk)


def test_a_certificate_from_other_tickets_is_not_claimed_for_a_history(tmp_path, local_models):
    run_import(saved(tmp_path, history(600)), "--history", "--wait")
    Ticket.objects.update(is_history=False)
    content = "body,group\n" + "".join(f"invoice late {n},billing\n" for n in range(40))
    run_import(saved(tmp_path, content), "--history", "--wait")
    assert standing().is_certified
    assert Import.objects.last().result.error > 0.1
