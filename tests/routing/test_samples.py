from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from django.apps import apps
from django.db.models import F
from django.test import Client
from django.utils import timezone

from judgments import FakeBackend
from tests.support.desk import arrive, at_once, fresh, retire, work
from tests.support.queue import claim_next, judge
from tests.support.reports import count_all, totals
from tests.support.service import CALM_BILLING, TORN
from triage.accounts.models import User
from triage.errors import Refused
from triage.intake import sample_script
from triage.intake.models import Cue
from triage.intake.sample_story import play_next, ready_cues
from triage.intake.samples import add_samples, remove_samples, samples
from triage.intake.tasks import play_samples
from triage.routing.actions.handling import assign_ticket, claim_ticket
from triage.routing.models import Job
from triage.routing.queue.sweeping import record_breaches
from triage.similarity.incidents import incidents_for
from triage.similarity.tasks import find_incidents
from triage.tickets.models import Event, Judgment, Label, Ticket


@pytest.fixture(autouse=True)
def _on_a_wednesday(time_machine):
    time_machine.move_to(datetime(2027, 3, 3, 12, tzinfo=UTC))


@pytest.fixture
def only(db, monkeypatch, tmp_path):
    """Keeps the lines of the script that `is_kept` picks by their number and text."""

    def keep(is_kept):
        lines = sample_script.SAMPLES.read_text().splitlines()
        kept = [line for number, line in enumerate(lines) if is_kept(number, line)]
        monkeypatch.setattr(sample_script, "SAMPLES", tmp_path / "samples.jsonl")
        sample_script.SAMPLES.write_text("\n".join(kept))

    return keep


@pytest.fixture
def a_few(only):
    only(lambda number, line: number < 12 and "present" not in line)


def judge_all():
    """Every third ticket goes to review, and the rest to billing."""
    for number, job in enumerate(iter(claim_next, None)):
        department = "billing" if number % 3 else TORN
        judge(job, FakeBackend(**CALM_BILLING | {"department": department}))


def play_all():
    while ready_cues().exists():
        play_next()


def row_counts():
    ours = [model for model in apps.get_models() if model.__module__.startswith("triage.")]
    return Counter({model.__name__: model.objects.count() for model in ours})


def test_the_story_shows_a_whole_desk_and_goes_without_a_trace(only, admin):
    only(lambda number, line: '"state"' in line or '"minutes"' in line or number % 9 == 4)
    own = arrive()
    judge_all()
    find_incidents()
    count_all()
    before, own_before = row_counts(), Ticket.objects.values().get()
    add_samples()
    belongs = {cue.pk: cue.part["belongs"] for cue in Cue.objects.all()}
    judge_all()
    play_all()
    record_breaches()
    find_incidents()

    sums, now = totals(admin), timezone.now()
    assert 0 < sums["met"] < sums["met_or_missed"]
    assert {"reviewed", "corrected"} <= set(sums)
    assert samples().earliest("created_at").created_at < now - timedelta(weeks=3)
    for state in (
        {"status": "open", "assignee__is_sample": True},
        {"status": "open", "is_escalated": True},
        {"status": "open", "due_at__range": (now, now + timedelta(hours=2))},
        {"status": "pending"},
        {"snoozed_until__gt": now},
        {"merged_into__isnull": False},
        {"metadata__tier": "vip"},
        {"notes__isnull": False},
        {"tags__name": "refund"},
    ):
        assert samples().filter(**state).exists(), state
    assert [incident.count for incident in incidents_for(admin)] == [7]
    for label in Label.objects.filter(criterion="department"):
        assert label.option == belongs[label.ticket_id]
    for ticket in samples().prefetch_related("events"):
        dates = [ticket.created_at, *(event.created_at for event in ticket.events.all()), now]
        assert dates == sorted(dates)

    assert remove_samples() == len(belongs)
    count_all()
    assert set(row_counts() - before) == {"SampleSet", "TrainingRequest"}
    assert Ticket.objects.values().get(pk=own.pk) == own_before


def test_samples_are_added_once_and_do_not_come_back(db):
    add_samples()
    add_samples()
    assert remove_samples() == len(sample_script.SAMPLES.read_text().splitlines())
    add_samples()
    assert not Ticket.objects.exists()


def test_nothing_is_played_or_overdue_before_a_hosted_backend_has_answered(a_few, service, later):
    add_samples()
    later(7 * 24 * 3600)
    play_samples()
    record_breaches()
    assert not Event.objects.exists()
    work()
    record_breaches()
    assert not samples().exclude(breached_at=None).exists()
    play_all()
    assert set(Judgment.objects.values_list("model", flat=True)) == {"jev-1.13.0"}
    assert not samples().filter(status="open").exists()


def test_the_story_carries_on_after_a_crash_and_a_long_stop(a_few, later, monkeypatch):
    add_samples()
    judge_all()
    play_next()
    with monkeypatch.context() as patch:
        patch.setattr("triage.intake.sample_story.claim_ticket", lambda **_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            play_all()
    later(7 * 24 * 3600)
    record_breaches()
    play_all()
    resolved = samples().filter(status="resolved")
    assert Event.objects.filter(data__new="resolved").count() == resolved.count() > 5
    in_time = resolved.filter(resolved_at__lte=F("due_at"))
    assert set(in_time.values_list("breached_at", flat=True)) == {None}


def test_a_sample_that_a_person_has_taken_is_left_to_them(a_few, admin):
    add_samples()
    taken = claim_ticket(ticket=samples().first(), by=admin)
    judge_all()
    play_all()
    assert (fresh(taken).status, fresh(taken).assignee) == ("open", admin)


def test_other_departments_are_taught_nothing(a_few):
    retire("sales")
    add_samples()
    for job in iter(claim_next, None):
        judge(job, FakeBackend(**CALM_BILLING | {"department_applies": False}))
    play_all()
    assert set(Label.objects.values_list("criterion", flat=True)) == {"is_spam"}
    assert not samples().in_review().exists()


def test_sample_colleagues_cannot_sign_in_or_be_given_a_ticket(a_few, admin):
    add_samples()
    colleague, client = User.objects.filter(is_sample=True).first(), Client()
    assert not colleague.has_usable_password()
    client.force_login(colleague, "django.contrib.auth.backends.ModelBackend")
    assert client.get("/").status_code == 302
    with pytest.raises(Refused):
        assign_ticket(ticket=arrive(), assignee=colleague, by=admin)


@pytest.mark.django_db(transaction=True)
def test_samples_can_be_removed_while_they_are_judged_and_played(a_few, local_models):
    add_samples()
    count = samples().count()
    for _ in range(4):
        judge(claim_next(), local_models)
    actions = (work, work, play_all, play_all, count_all, remove_samples)
    assert at_once(*actions) == [None] * 5 + [count]
    assert [model.objects.count() for model in (Ticket, Job, Judgment, Event, User)] == [0] * 5
