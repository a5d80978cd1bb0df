from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from tests.support.desk import arrive, at_once, fresh
from tests.support.service import TORN
from triage.routing.actions.handling import claim_ticket, set_status, snooze
from triage.routing.actions.next_ticket import next_for
from triage.routing.reviewing.turns import next_to_review
from triage.tickets.choices import Status
from triage.tickets.models import Visit
from triage.tickets.presence import colleagues_on, note_visit


def whole_line(user):
    line = []
    while ticket := next_for(user=user, skipped=[each.pk for each in line]):
        line.append(ticket)
    return line


def test_own_unassigned_and_review_tickets_take_turns_by_priority_then_age(judged, agent):
    unassigned, doubtful = judged(), judged(department=TORN)
    own = claim_ticket(ticket=judged(department="sales"), by=agent)
    urgent = judged(department="billing", is_urgent=True)
    line = whole_line(agent)
    assert line == [urgent, unassigned, doubtful, own]
    assert [ticket.assignee for ticket in line] == [agent, agent, None, agent]


def test_what_is_not_mine_to_do_now_is_passed_over(judged, agent, teammate, admin):
    claim_ticket(ticket=judged(), by=teammate)
    snooze(ticket=judged(), until=timezone.now() + timedelta(hours=1), by=agent)
    set_status(ticket=judged(), status=Status.PENDING, by=agent)
    note_visit(ticket_id=judged().pk, by=teammate)
    judged(department="account"), judged(department=TORN), arrive()
    next_to_review(admin)
    assert next_for(user=agent) is None


def test_a_review_ticket_is_held_and_only_for_reviewers(judged, agent, teammate, outsider):
    ticket = judged(department=TORN)
    assert [next_for(user=user) for user in (outsider, agent, teammate)] == [None, ticket, None]
    assert (fresh(ticket).hold.reviewer, fresh(ticket).revision) == (agent, 0)


def test_an_admin_draws_from_every_department_until_they_join_one(judged, admin):
    billing, _ = judged(), judged(department="sales")
    account = judged(department="account")
    assert next_for(user=admin) == billing
    admin.departments.add(account.department)
    assert whole_line(admin) == [billing, account]


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_get_different_tickets(judged, agent, teammate, admin):
    tickets = {judged(), judged(), judged(department=TORN)}
    given = at_once(*[partial(next_for, user=user) for user in (agent, teammate, admin)])
    assert set(given) == tickets


def test_a_colleague_is_on_their_latest_ticket_for_a_while(db, agent, teammate, admin, later):
    first, second = arrive().pk, arrive().pk
    for user, ticket_id in [(agent, first), (admin, first), (teammate, first), (teammate, second)]:
        note_visit(ticket_id=ticket_id, by=user)
    assert colleagues_on([first, second], but=agent) == {first: ["admin"], second: ["teammate"]}
    note_visit(ticket_id=first, by=teammate)
    assert colleagues_on([first, second], but=agent) == {first: ["admin", "teammate"]}
    later(21)
    assert colleagues_on([first, second], but=agent) == {}


def test_a_visit_is_written_only_when_it_is_stale(db, agent, later, django_assert_num_queries):
    visit = partial(note_visit, ticket_id=arrive().pk, by=agent)
    visit()
    later(5)
    with django_assert_num_queries(1):
        visit()
    later(5)
    visit()
    assert timezone.now() - Visit.objects.get().seen_at < timedelta(seconds=5)
