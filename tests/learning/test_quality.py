import pytest

from judgments.thresholds import Tally, Verdict
from tests.support.checks import checked, teach
from tests.support.service import TORN
from triage.learning.drawing import set_daily_budget
from triage.reports.confusions import confusions_for
from triage.reports.growth import accuracy_as_labels_grow
from triage.reports.quality import quality_for
from triage.routing.training.runs import train_once

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("local_models")]


def test_a_new_desk_is_told_when_it_will_know(admin):
    set_daily_budget(checks=20)
    department, urgency, spam = quality_for(admin)
    assert (department.verdict, department.in_force.share) == (Verdict.NOT_YET_MEASURED, None)
    assert (department.checks_to_know, department.days_to_know) == (100, 5)
    assert [(q.is_harm, q.standing.target) for q in (urgency, spam)] == [(True, 0.1), (True, 0.02)]
    assert (accuracy_as_labels_grow(admin), confusions_for(admin)) == ([], [])


def test_the_error_so_far_comes_with_its_margin(admin):
    checked(29)
    checked(1, department="sales")
    train_once()
    in_force = quality_for(admin)[0].in_force
    assert in_force.tally == Tally(30, 1)
    assert in_force.margin == pytest.approx((0.0017, 0.1486), abs=1e-4)


def test_a_certified_desk_has_its_share_and_its_curve(admin, local_models):
    local_models.topics["torn"] = {"department": TORN}
    checked(20, "torn", department="technical")
    checked(80)
    train_once()
    quality = quality_for(admin)[0]
    assert (quality.verdict, quality.in_force.share) == (Verdict.CERTIFIED, 0.8)
    assert [(point.share, point.tally.error) for point in quality.curve] == [(0.8, 0), (1, 0.2)]


def test_a_target_out_of_reach_names_another(admin):
    checked(20, department="sales")
    checked(80)
    train_once()
    quality = quality_for(admin)[0]
    assert (quality.verdict, quality.reachable_target) == (Verdict.CANNOT_MEET, 0.3)


def test_accuracy_is_set_against_the_labels_given_by_then(admin, monkeypatch):
    checked(50, "quote", department="sales", judge=True)
    teach("quote", department="sales", by=admin, times=2)
    train_once()
    checked(50, "quote", department="sales", judge=True)
    steps = accuracy_as_labels_grow(admin)
    assert [(step.labels, step.accuracy) for step in steps] == [(0, 0), (2, 1)]
    monkeypatch.setattr("triage.reports.growth.MOST_LABELS_CHARTED", 1)
    steps = accuracy_as_labels_grow(admin)
    assert [(step.labels, step.or_more) for step in steps] == [(0, False), (1, True)]


def test_each_confusion_has_its_tickets(admin):
    corrected = teach("bug", department="technical", by=admin)
    teach("invoice", department="billing", by=admin)
    first, second = checked(2, department="sales", judge=True)
    assert [(c.suggested.key, c.chosen.key, c.ticket_ids) for c in confusions_for(admin)] == [
        ("billing", "sales", [second.pk, first.pk]),
        ("billing", "technical", [corrected.pk]),
    ]


def test_nobody_is_shown_figures_of_tickets_they_cannot_see(agent, outsider):
    checked(3, department="account", judge=True)
    train_once()
    for user, count in ((agent, 3), (outsider, 0)):
        assert quality_for(user)[0].checks == count
        assert sum(len(confusion.ticket_ids) for confusion in confusions_for(user)) == count
        assert sum(step.tally.count for step in accuracy_as_labels_grow(user)) == count
