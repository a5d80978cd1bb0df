import pytest

from tests.support.desk import arrive, at_once, work
from triage.intake.samples import add_samples, remove_samples, samples
from triage.routing.models import Job
from triage.tickets.models import Event, Judgment, Label, Ticket


def test_samples_go_with_all_they_taught_and_do_not_come_back(api, local_models):
    own = arrive()
    add_samples()
    add_samples()
    count = samples().count()
    api.label(samples().first(), department="sales")
    assert remove_samples() == count >= 100
    add_samples()
    assert (list(Ticket.objects.all()), Label.objects.count()) == ([own], 0)


@pytest.mark.django_db(transaction=True)
def test_samples_can_be_removed_while_they_are_being_judged(local_models):
    add_samples()
    count = samples().count()
    assert at_once(work, work, remove_samples) == [None, None, count]
    assert [model.objects.count() for model in (Ticket, Job, Judgment, Event)] == [0] * 4
