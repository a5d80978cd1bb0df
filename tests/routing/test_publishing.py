from collections import Counter
from functools import partial

import pytest

from tests.support.desk import arrive, at_once, fresh, published, retire, whereabouts
from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Refused
from triage.routing.actions.handling import hand_over
from triage.routing.publishing import publish
from triage.routing.tasks import sweep


def test_a_retired_departments_open_tickets_go_to_its_heir(judged, api):
    unfinished, resolved = judged(), judged()
    api.patch(resolved, status="resolved")
    retire("billing", to="sales")
    assert (whereabouts(unfinished)[1], whereabouts(resolved)[1]) == ("sales", "billing")


def test_without_an_heir_they_go_to_review(judged):
    ticket = judged()
    retire("billing")
    assert fresh(ticket).review_reasons == ["The department “Billing” has been retired."]


def test_rolling_back_brings_them_out_of_review_but_not_back_from_an_heir(judged):
    first, stranded, inherited = published(), judged(), judged(department="sales")
    retire("billing")
    retire("sales", to="account")
    publish(criteria=first, after=3, moves={})
    assert (whereabouts(stranded)[1], whereabouts(inherited)[1]) == ("billing", "account")


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr("triage.routing.retiring.BATCH", 1)


def places_of(tickets):
    return Counter(whereabouts(ticket)[1] for ticket in tickets)


@pytest.mark.usefixtures("one_at_a_time")
def test_publishing_moves_one_batch_and_each_sweep_another(judged):
    first, tickets = published(), [judged(), judged()]
    retire("billing")
    assert places_of(tickets) == {"billing": 1, None: 1}
    sweep()
    assert places_of(tickets) == {None: 2}
    publish(criteria=first, after=2, moves={})
    assert places_of(tickets) == {"billing": 1, None: 1}
    sweep()
    assert places_of(tickets) == {"billing": 2}
    sweep()
    assert Department.objects.get(key="billing").recalled_up_to is None


@pytest.mark.usefixtures("one_at_a_time")
def test_a_ticket_that_is_worked_on_before_its_turn_still_reaches_the_heir(judged, api):
    tickets = [judged() for _ in range(4)]
    retire("billing", to="sales")
    raised, moved, unfit = (each for each in tickets if whereabouts(each)[1] == "billing")
    api.patch(raised, priority="high")
    api.label(moved, department="account")
    api.label(unfit, department_applies=False)
    assert [whereabouts(each)[1] for each in (raised, moved, unfit)] == ["sales", "account", None]


@pytest.mark.usefixtures("one_at_a_time")
@pytest.mark.parametrize("last", ["account", None])
def test_an_heir_that_retires_passes_on_what_it_had_yet_to_inherit(judged, last):
    tickets = [judged() for _ in range(3)]
    retire("billing", to="sales")
    retire("sales", to=last)
    sweep()
    sweep()
    assert places_of(tickets) == {last: 3}


@pytest.mark.django_db(transaction=True)
def test_a_hand_over_during_a_retirement_stands_and_nothing_deadlocks(admin):
    billing, account = (Department.objects.get(key=key) for key in ("billing", "account"))
    tickets = [hand_over(ticket=arrive(), department=billing, by=admin) for _ in range(12)]

    def move_all():
        for ticket in reversed(tickets):
            hand_over(ticket=ticket, department=account, by=admin)

    assert at_once(partial(retire, "billing", to="sales"), move_all) == [None, None]
    assert {whereabouts(ticket)[1] for ticket in tickets} == {"account"}


def test_the_sweep_finds_a_ticket_that_was_routed_as_its_department_retired(judged):
    ticket = judged()
    Department.objects.filter(key="billing").update(is_retired=True)
    sweep()
    assert whereabouts(ticket)[0] == "review"


@pytest.mark.parametrize("heir", ["legal", "billing"])
def test_an_heir_must_be_one_of_the_new_departments(db, heir):
    with pytest.raises(Refused, match="not a department in these criteria"):
        retire("billing", to=heir)
    assert CriteriaVersion.objects.count() == 1


def test_a_new_threshold_applies_to_new_tickets_only(judged, api):
    likely = {"billing": 0.97, "technical": 0.03}
    earlier = judged(department=likely)
    strict = published().model_copy(deep=True)
    strict.department.threshold = 0.99
    publish(criteria=strict, after=1, moves={})
    api.patch(earlier, priority="high")
    assert (whereabouts(earlier)[0], judged(department=likely).routing) == ("auto", "review")
