import random
from functools import partial

import pytest

from tests.support.actions import any_action, merge, step
from tests.support.desk import arrive, at_once, fresh, whereabouts
from tests.support.service import TORN
from triage.accounts.models import User
from triage.errors import Forbidden, Refused
from triage.routing.actions.annotating import add_note, add_tag, remove_tag
from triage.routing.actions.handling import (
    assign_ticket,
    claim_ticket,
    set_priority,
    set_status,
)
from triage.routing.actions.labelling import label_ticket
from triage.routing.actions.undoing import MAX_TICKETS, STEPS_KEPT, undo_last
from triage.routing.models import Change
from triage.routing.tasks import sweep
from triage.tickets.choices import Priority, Status
from triage.tickets.models import Ticket


def test_one_refusal_does_not_stop_the_rest_and_one_undo_takes_all_back(judged, agent, teammate):
    first, taken, last = judged(), claim_ticket(ticket=judged(), by=teammate), judged()
    outcome = step(agent, claim_ticket, first, taken, last, first)
    assert [(ticket, ticket.assignee) for ticket in outcome.done] == [(first, agent), (last, agent)]
    assert outcome.refused == {taken.pk: f"teammate has already claimed ticket {taken}."}
    assert [ticket.assignee for ticket in undo_last(by=agent).done] == [None, None]
    assert first.events.get(kind="undone").data["fields"] == ["assignee"]
    assert [event.kind for event in first.events.not_undone()] == ["judged", "decided", "undone"]
    for user in (agent, teammate):
        with pytest.raises(Refused, match="nothing to undo"):
            undo_last(by=user)


def test_too_many_tickets_are_refused_before_any_is_changed(db, agent):
    with pytest.raises(Refused, match="at most 500"):
        step(agent, claim_ticket, *[arrive()] * (MAX_TICKETS + 1))
    assert Ticket.objects.get().assignee is None


def test_a_colleagues_change_bars_the_undo_of_that_ticket_only(judged, agent, teammate, api):
    earlier, changed, by_key, noted = judged(), judged(), judged(), judged()
    step(agent, claim_ticket, earlier)
    step(agent, set_priority, changed, by_key, noted, priority=Priority.HIGH)
    claim_ticket(ticket=changed, by=teammate)
    api.patch(by_key, status="pending")
    add_note(ticket=noted, body="Seen.", by=teammate)
    outcome = undo_last(by=agent)
    assert (outcome.done, set(outcome.refused)) == ([noted], {changed.pk, by_key.pk})
    assert "teammate has changed" in outcome.refused[changed.pk]
    assert fresh(changed).priority_key == "high"
    assert undo_last(by=agent).done == [earlier]


def test_a_ticket_comes_back_from_out_of_sight_to_its_agent(judged, agent, outsider):
    ticket = claim_ticket(ticket=judged(), by=agent)
    step(agent, label_ticket, ticket, answers={"department": "sales"})
    assert not Ticket.objects.visible_to(agent).exists()
    assert undo_last(by=agent).done[0].assignee == agent
    assert (whereabouts(ticket)[:2], ticket.labels.standing()) == (("auto", "billing"), {})
    assert ticket.events.get(kind="undone").data["answers"] == [["Department", "Sales"]]


def test_undo_leaves_what_the_step_did_not_alter(judged, agent, teammate):
    ticket = judged()
    step(agent, label_ticket, ticket, answers={"frustration": 2})
    label_ticket(ticket=ticket, answers={"department": "billing"}, by=agent)
    Ticket.objects.update(is_escalated=True, assignee=teammate)  # As the sweep would.
    (ticket,) = undo_last(by=agent).done
    assert (ticket.is_escalated, ticket.assignee) == (True, teammate)
    assert (ticket.overrides.answers, ticket.overrides.frustration) == (
        {"department": "billing"},
        None,
    )


def test_a_ticket_that_an_undo_reopens_no_longer_counts_as_resolved(judged, agent):
    ticket = judged()
    step(agent, set_status, ticket, status=Status.PENDING)
    set_status(ticket=ticket, status=Status.RESOLVED, by=agent)  # As “Send and resolve” does.
    (undone,) = undo_last(by=agent).done
    assert (undone.status, undone.resolved_at) == ("open", None)


def test_a_deactivated_person_neither_undoes_nor_gets_a_ticket_back(judged, agent, teammate):
    ticket = judged()
    step(teammate, claim_ticket, ticket)
    step(agent, assign_ticket, ticket, assignee=agent)
    User.objects.filter(pk=teammate.pk).update(is_active=False)
    with pytest.raises(Forbidden):
        undo_last(by=teammate)
    assert undo_last(by=agent).done[0].assignee is None


def test_a_merge_stays_whole_if_a_colleague_has_changed_the_survivor(judged, agent, teammate):
    survivor, duplicate = judged(), judged()
    step(agent, merge, duplicate, into=survivor)
    claim_ticket(ticket=survivor, by=teammate)
    assert list(undo_last(by=agent).refused) == [duplicate.pk]
    assert fresh(duplicate).merged_into == survivor


def test_a_reopened_duplicate_does_not_return_to_a_survivor_that_has_gone(judged, agent, teammate):
    duplicate, survivor, other = judged(), judged(), judged()
    merge(ticket=duplicate, into=survivor, by=agent)
    step(agent, set_status, duplicate, status=Status.OPEN)
    merge(ticket=survivor, into=other, by=teammate)
    assert "merged into another" in undo_last(by=agent).refused[duplicate.pk]
    assert fresh(duplicate).status == "open"


def test_an_earlier_step_is_not_undone_from_under_a_merge_that_stays(judged, agent, teammate):
    survivor, duplicate = judged(), judged()
    step(agent, set_status, duplicate, status=Status.PENDING)
    step(agent, merge, duplicate, into=survivor)
    claim_ticket(ticket=survivor, by=teammate)
    assert [list(undo_last(by=agent).refused) for _ in range(2)] == [[duplicate.pk]] * 2
    assert (fresh(duplicate).status, fresh(duplicate).merged_into) == ("resolved", survivor)


@pytest.mark.parametrize(("hours", "priority"), [(2, "low"), (71, "normal")])
def test_undo_takes_back_a_breach_unless_the_ticket_is_late_anyway(
    judged, agent, later, hours, priority
):
    ticket = judged()
    later(hours * 3600)
    step(agent, set_priority, ticket, priority=Priority.URGENT)
    sweep()
    assert fresh(ticket).breached_at
    later(2 * 3600)
    undo_last(by=agent)
    sweep()
    now = fresh(ticket)
    assert (now.due_at, now.priority_key) == (ticket.due_at, priority)
    assert now.breached_at == (ticket.due_at if hours > 70 else None)


def test_only_recent_steps_are_kept(db, agent, later):
    ticket = arrive()
    for _ in range(STEPS_KEPT + 2):
        step(agent, add_tag, ticket, name="vip")
    assert Change.objects.count() == STEPS_KEPT
    later(86_401)
    with pytest.raises(Refused, match="nothing to undo"):
        undo_last(by=agent)
    step(agent, remove_tag, ticket, name="vip")
    assert Change.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_undos_at_once_take_a_step_back_once(judged, agent):
    ticket = judged()
    step(agent, label_ticket, ticket, answers={"department": "sales"})
    outcomes = at_once(*[partial(undo_last, by=agent)] * 2)
    assert [t for o in outcomes if not isinstance(o, Refused) for t in o.done] == [ticket]
    assert (ticket.events.filter(kind="undone").count(), ticket.labels.count()) == (1, 2)


def state():
    rows = Ticket.objects.order_by("pk").values()
    return [
        row
        | {"revision": None, "is_counted": None}
        | {"tags": [tag.name for tag in ticket.tags.all()], "labels": ticket.labels.standing()}
        for row, ticket in zip(rows, Ticket.objects.order_by("pk"), strict=True)
    ]


@pytest.mark.parametrize("seed", range(2))
def test_any_steps_followed_by_as_many_undos_restore_everything(
    judged, admin, agent, outsider, later, seed
):
    tickets = [judged(), judged(is_urgent=True), judged(department=TORN), judged(is_spam=True)]
    Ticket.objects.filter(pk=tickets[0].pk).update(is_escalated=True)
    claim_ticket(ticket=tickets[0], by=agent)
    tickets.append(arrive())
    dice, history = random.Random(seed), []
    while len(history) < 15:
        before = state()
        action, arguments = any_action(dice.choice, tickets, [admin, agent, outsider])
        if step(admin, action, *dice.sample(tickets, dice.randint(1, 2)), **arguments).done:
            history.append(before)
        later(1800)
    for before in reversed(history):
        assert not undo_last(by=admin).refused
        assert state() == before
