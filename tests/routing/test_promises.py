"""Anything may happen on a desk, in any order. The promises hold after each thing."""

import random
from collections import Counter
from contextlib import contextmanager, suppress

from django.utils import timezone

from tests.support.actions import any_action, step
from tests.support.desk import arrive, published, republish, retire, work
from tests.support.reports import count_all
from tests.support.rules import answer, publish_rules, rule, text
from tests.support.service import TORN
from triage.accounts.models import User
from triage.accounts.people import reactivate_user
from triage.criteria.models import Assignment, CriteriaVersion, Department
from triage.errors import Refused
from triage.reports.models import Contribution
from triage.routing.actions.handling import (
    assign_ticket,
    claim_ticket,
    hand_over,
    set_priority,
    snooze,
)
from triage.routing.actions.leaving import deactivate_user
from triage.routing.actions.undoing import undo_last
from triage.routing.assigning import assign_waiting, set_away
from triage.routing.publishing import publish
from triage.routing.queue.jobs import enqueue_again
from triage.routing.queue.sweeping import record_breaches
from triage.routing.queue.untouched import untouched_tickets
from triage.tickets.choices import UNFINISHED, Priority, Status
from triage.tickets.models import Label, Ticket

CAPACITY = 2
SCRIPTS = [{}, {}, {"department": "sales"}, {"department": TORN}, {"is_spam": True}]
SCRIPTS += [{"is_urgent": True}]
TEACH_NOTHING = (assign_ticket, claim_ticket, hand_over, set_priority, snooze)


class Desk:
    def __init__(self, service, later, admin, agents):
        self.dice, self.service, self.later = random.Random(0), service, later
        self.pick, self.admin, self.agents = self.dice.choice, admin, agents
        Department.objects.update(assignment=Assignment.LEAST_LOADED, capacity=CAPACITY)
        publish_rules(
            rule(answer("is_urgent", "true"), assignee="teammate", tag="hot"),
            rule(text("lawyer"), name="Legal", forces_review=True),
        )
        self.first = published()

    def something_happens(self):
        often = [self.someone_acts] * 8 + [self.someone_undoes, self.time_passes] * 2
        seldom = [self.tickets_arrive, self.judging, self.staff_change, self.criteria_change]
        with suppress(Refused):
            self.pick(often + seldom)()

    def tickets_arrive(self):
        arrive(self.pick(["My invoice is wrong.", "My invoice is wrong.", "My lawyer will call."]))

    def judging(self):
        enqueue_again(untouched_tickets().values_list("pk", flat=True)[:1])
        self.service.answer(**self.pick(SCRIPTS))
        with no_new_labels(), overrides_unchanged():
            work()

    def someone_acts(self):
        person, tickets = self.person(), list(Ticket.objects.order_by("pk"))
        action, arguments = any_action(self.pick, tickets, self.agents)
        labels = Label.objects.count()
        step(person, action, self.pick(tickets), **arguments)
        assert action not in TEACH_NOTHING or Label.objects.count() == labels

    def someone_undoes(self):
        undo_last(by=self.person())

    def time_passes(self):
        self.later(self.pick([60, 2 * 3600, 20 * 3600]))
        with no_new_labels(), overrides_unchanged():
            record_breaches()
        before = loads()
        assign_waiting()
        assert all(load <= max(CAPACITY, before[user]) for user, load in loads().items())

    def staff_change(self):
        agent = User.objects.get(pk=self.pick(self.agents).pk)
        if not agent.is_active:
            reactivate_user(user=agent)
        elif self.dice.random() < 0.3:
            deactivate_user(user=agent, by=self.admin)
        else:
            set_away(user=agent, is_away=not agent.is_away)

    def criteria_change(self):
        with no_new_labels():
            if published() != self.first:
                after = CriteriaVersion.objects.latest().number
                publish(criteria=self.first, after=after, moves={})
            elif self.dice.random() < 0.7:
                retire("sales", to=self.pick([None, "account"]))
            else:
                republish(lambda draft: setattr(draft.department, "mode", "suggests"))

    def person(self):
        return self.pick(list(User.objects.filter(is_active=True)))


@contextmanager
def unchanged(rows):
    before = list(rows.all())
    yield
    assert list(rows.all()) == before


def no_new_labels():
    return unchanged(Label.objects.order_by("pk").values_list("pk"))


def overrides_unchanged():
    return unchanged(Ticket.objects.order_by("pk").values_list("stored_overrides"))


def loads():
    workable = Ticket.objects.filter(status=Status.OPEN).awake().exclude(assignee=None)
    return Counter(workable.values_list("assignee", flat=True))


def check_place(ticket):
    if ticket.status in UNFINISHED:
        assert not ticket.department or not ticket.department.is_retired
        assert ticket.department or ticket.routing in ("waiting", "review")
        assert not ticket.assignee or ticket.assignee.is_active
    assert (ticket.status, ticket.routing) != (Status.PENDING, "review")
    assert not ticket.is_snoozed or ticket.can_snooze
    if survivor := ticket.merged_into:
        assert (ticket.status, survivor.merged_into) == (Status.RESOLVED, None)


def check_peoples_answers(ticket):
    said = ticket.overrides
    if said.is_spam is not None:
        assert (ticket.status == Status.SPAM) == said.is_spam
    if ticket.status == Status.SPAM:
        return
    if said.department and ticket.department:
        assert ticket.department.key == said.department
    if said.priority is not None:
        assert ticket.priority == min(said.priority + ticket.is_escalated, Priority.URGENT)
    for key, label in ticket.labels.standing().items():
        assert ticket.outcomes[key] == label.option


def check_clock(ticket):
    assert (ticket.due_at is None) == (ticket.status in (Status.PENDING, Status.SPAM))
    assert (ticket.paused_at is None) == (ticket.status in (Status.OPEN, Status.SPAM))
    assert (ticket.resolved_at is not None) == (ticket.status == Status.RESOLVED)
    assert ticket.breached_at or not ticket.is_escalated
    if ticket.breached_at and ticket.status == Status.OPEN:
        assert ticket.due_at == ticket.breached_at < timezone.now()


def counted():
    count_all()
    rows = Contribution.objects.order_by("ticket")
    return list(rows.values_list("department", "assignee", "amounts"))


def test_the_promises_hold_whatever_happens(service, later, admin, agent, teammate, outsider):
    desk = Desk(service, later, admin, [agent, teammate, outsider])
    for _ in range(4):
        desk.tickets_arrive()
        desk.judging()
    for turn in range(120):
        desk.something_happens()
        for ticket in Ticket.objects.select_related("department", "assignee", "merged_into"):
            check_place(ticket)
            check_peoples_answers(ticket)
            check_clock(ticket)
        if turn % 10 == 9:
            kept_up = counted()
            Ticket.objects.update(is_counted=False)
            assert kept_up == counted()
