import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from judgments import FakeBackend
from tests.support.desk import add_user, arrive, at_once, published
from tests.support.queue import claim_next, judge
from tests.support.reports import ALWAYS, count_all, move_team_to, totals
from tests.support.service import CALM_BILLING, TORN
from triage.accounts.models import User
from triage.criteria.models import Department
from triage.errors import Refused
from triage.reports import rebuilding, totalling
from triage.reports.models import MEASURES, Contribution, DayTotal
from triage.reports.periods import Grouping
from triage.reports.report import Report
from triage.reports.tasks import total_days
from triage.routing.actions import handling
from triage.routing.actions.labelling import label_ticket
from triage.routing.actions.merging import merge_tickets
from triage.routing.actions.undoing import perform, undo_last
from triage.routing.assigning import set_away
from triage.routing.queue.jobs import enqueue_again
from triage.routing.queue.sweeping import record_breaches
from triage.sla.calendars import team_zone
from triage.tickets.choices import Priority, Status
from triage.tickets.models import Ticket

DEPARTMENTS = ["billing", "technical", "sales"]
ZONES = ["UTC", "America/Los_Angeles", "Asia/Kathmandu"]


class BusyDesk:
    """Does things at random. It watches where each ticket goes, and so needs no event to count."""

    def __init__(self, seed, admin):
        self.random, self.admin = random.Random(seed), admin
        self.first_place, self.decided = {}, set()
        self.in_review_since, self.reviews = {}, defaultdict(list)

    def act(self):
        actions = [arrive] * 3 + [self.judge] * 4 + [self.handle] * 9 + [self.upset] * 4
        with suppress(Refused):
            self.random.choice(actions)()
        record_breaches()
        self.watch()

    def any(self, model):
        if not (rows := list(model.objects.order_by("pk"))):
            raise Refused("There is none.")
        return self.random.choice(rows)

    def judge(self):
        enqueue_again([self.any(Ticket).pk])
        while job := claim_next():
            scripts = {
                "department": self.random.choice([*DEPARTMENTS, TORN]),
                "is_urgent": self.random.random() < 0.3,
                "frustration": self.random.randrange(3),
                "is_spam": self.random.random() < 0.15,
            }
            judge(job, FakeBackend(**CALM_BILLING | scripts))

    def handle(self):
        pick = self.random.choice
        function, arguments = pick(
            [
                (handling.set_status, {"status": Status.RESOLVED}),
                (handling.set_status, {"status": pick(list(Status))}),
                (handling.set_priority, {"priority": pick(list(Priority))}),
                (handling.assign_ticket, {"assignee": self.any(User)}),
                (handling.hand_over, {"department": self.any(Department)}),
                (label_ticket, {"answers": {"department": pick([*DEPARTMENTS, "none"])}}),
                (label_ticket, {"answers": {"frustration": pick([0, 2])}}),
            ]
        )
        perform(
            tickets=[self.any(Ticket)],
            action=lambda ticket: function(ticket=ticket, by=self.admin, **arguments),
            by=self.admin,
        )

    def upset(self):
        self.random.choice(
            [
                lambda: undo_last(by=self.admin),
                lambda: merge_tickets(
                    duplicate=self.any(Ticket), into=self.any(Ticket), by=self.admin
                ),
                lambda: Ticket.objects.filter(pk=self.any(Ticket).pk, duplicates=None).delete(),
                lambda: set_away(user=self.any(User), is_away=True),
                lambda: move_team_to(self.random.choice(ZONES)),
            ]
        )()

    def watch(self):
        now = timezone.now()
        for ticket in Ticket.objects.select_related("department").order_by("pk"):
            if ticket.routing != "waiting":
                self.decided.add(ticket.pk)
            if ticket.department or ticket.status == "spam":
                place = ticket.department.key if ticket.department else "spam"
                self.first_place.setdefault(ticket.pk, (ticket.routing, place))
            if ticket.routing == "review":
                self.in_review_since.setdefault(ticket.pk, now)
            elif since := self.in_review_since.pop(ticket.pk, None):
                self.reviews[ticket.pk].append((since, now))

    def count(self, tickets):
        """By day, department, assignee and measure."""
        counts, zone = Counter(), team_zone()
        for ticket in tickets.exclude(status="spam"):
            for measure, at, amount in self.measure(ticket):
                day = at.astimezone(zone).date()
                counts[day, ticket.department_id, ticket.assignee_id, measure] += int(amount)
        return +counts

    def measure(self, ticket):
        arrived, resolved, due = ticket.created_at, ticket.resolved_at, ticket.due_at
        deadline = due or ticket.breached_at
        if deadline and deadline < (resolved or timezone.now()):
            yield "met_or_missed", deadline, 1
        if ticket.merged_into_id:
            return
        yield "arrived", arrived, 1
        yield "decided", arrived, ticket.pk in self.decided
        yield from self.measure_routing(ticket)
        yield from self.measure_review(ticket)
        if resolved:
            yield "resolved", resolved, 1
            yield "seconds_to_resolve", resolved, (resolved - arrived).total_seconds()
            yield "met", resolved, resolved <= due
            yield "met_or_missed", resolved, resolved <= due
        if level := ticket.outcomes.get("frustration"):
            yield "rated", arrived, 1
            yield "frustrated", arrived, published()["frustration"].option(level).title != "Calm"

    def measure_routing(self, ticket):
        routing, place = self.first_place.get(ticket.pk, (None, None))
        said = {key: label.option for key, label in ticket.labels.standing().items()}
        if place == "spam":
            is_wrong = ticket.overrides.is_spam is False
        else:
            is_wrong = said.get("department", place) != place
            is_wrong |= said.get("department_applies") == "false"
        yield "self_routed", ticket.created_at, routing == "auto"
        yield "corrected", ticket.created_at, routing == "auto" and is_wrong

    def measure_review(self, ticket):
        stays, resolved = self.reviews[ticket.pk], ticket.resolved_at
        if since := self.in_review_since.get(ticket.pk):
            stays = [*stays, (since, resolved)] if resolved else []
        if resolved:
            stays = [(start, min(end, resolved)) for start, end in stays if start <= resolved]
        if stays:
            ended = stays[-1][1]
            yield "reviewed", ended, 1
            yield "seconds_in_review", ended, sum((b - a).total_seconds() for a, b in stays)


def stored():
    counts = Counter()
    for total in DayTotal.objects.all():
        for measure in MEASURES:
            place = (total.day, total.department_id, total.assignee_id)
            counts[*place, measure] += getattr(total, measure)
    return {key: amount for key, amount in counts.items() if amount}


@pytest.mark.parametrize("seed", range(2))
def test_totals_equal_a_direct_count_whatever_happens(
    seed, admin, agent, outsider, time_machine, monkeypatch
):
    monkeypatch.setattr(totalling, "SLICE", 3)
    time_machine.move_to(datetime(2027, 3, 10, tzinfo=UTC), tick=False)
    desk = BusyDesk(seed, admin)
    for step in range(1, 91):
        time_machine.shift(timedelta(minutes=desk.random.choice([1, 20, 500])))
        desk.act()
        if desk.random.random() < 0.3:
            totalling.count_slice()
        if step % 15 == 0:
            count_all()
            assert stored() == desk.count(Ticket.objects.all())
    for viewer in (admin, agent, outsider):
        expected = Counter()
        for (*_, measure), amount in desk.count(Ticket.objects.visible_to(viewer)).items():
            expected[measure] += amount
        assert totals(viewer) == expected


def test_history_with_old_dates_and_low_ids_is_counted_in_slices(admin, monkeypatch):
    monkeypatch.setattr(totalling, "SLICE", 4)
    Ticket.objects.create(pk=1000)
    count_all()
    long_ago = datetime(2021, 5, 1, tzinfo=UTC)
    Ticket.objects.bulk_create(Ticket(pk=pk, created_at=long_ago) for pk in range(1, 11))
    assert [totalling.count_slice() for _ in range(4)] == [4, 4, 2, 0]
    assert DayTotal.objects.get(day=long_ago.date()).arrived == 10


def test_deleted_tickets_and_people_leave_nothing_behind(judged, admin):
    leaver = add_user("leaver")
    handling.claim_ticket(ticket=judged(), by=leaver), judged()
    count_all()
    leaver.delete()
    rows = Report(admin, ALWAYS, Grouping.MONTH).by_agent()
    assert [(row.name, row.sums["arrived"]) for row in rows] == [("Unassigned", 2)]
    Ticket.objects.all().delete()
    total_days()
    assert (DayTotal.objects.count(), Contribution.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_rebuilding_repairs_any_damage(admin, monkeypatch):
    monkeypatch.setattr(rebuilding, "READ_AT_ONCE", 2)
    lost, altered, moved, history, sound = (Ticket.objects.filter(pk=arrive().pk) for _ in range(5))
    count_all()
    untouched = Contribution.objects.get(ticket__in=sound)
    DayTotal.objects.update(arrived=99)
    DayTotal.objects.create(day=date(2020, 1, 1), resolved=3)
    Contribution.objects.filter(ticket__in=lost).delete()
    Contribution.objects.filter(ticket__in=altered).update(amounts={"2021-01-01": {"met": 7}})
    moved.update(created_at=datetime(2022, 2, 2, 12, tzinfo=UTC), assignee=admin)
    history.update(is_history=True)
    call_command("rebuild_reports")
    assert stored() == {
        (date(2022, 2, 2), None, admin.pk, "arrived"): 1,
        (timezone.localdate(sound.get().created_at, team_zone()), None, None, "arrived"): 3,
    }
    assert Contribution.objects.filter(pk=untouched.pk).exists()


@pytest.mark.django_db(transaction=True)
def test_what_others_count_or_correct_during_a_rebuild_counts_once(admin, monkeypatch):
    def meanwhile(name, action):
        def interrupted(*arguments):
            monkeypatch.setattr(rebuilding, name, function)
            assert at_once(action) == [None]
            return function(*arguments)

        function = getattr(rebuilding, name)
        monkeypatch.setattr(rebuilding, name, interrupted)

    arrive()
    count_all()
    meanwhile("sums_of", lambda: arrive() and count_all())
    assert not rebuilding._drift()
    DayTotal.objects.update(arrived=99)
    meanwhile("_correct", rebuilding.rebuild_totals)
    rebuilding.rebuild_totals()
    assert totals(admin) == {"arrived": 2}


def test_an_idle_chore_only_looks(judged, django_assert_max_num_queries):
    judged()
    total_days()
    with django_assert_max_num_queries(3) as queries:
        total_days()
    assert all(query["sql"].startswith("SELECT") for query in queries)


@pytest.mark.django_db(transaction=True)
def test_several_workers_count_each_ticket_once(admin, monkeypatch):
    monkeypatch.setattr(totalling, "SLICE", 5)
    tickets = [arrive() for _ in range(20)]

    def resolve_all():
        for ticket in tickets:
            handling.set_status(ticket=ticket, status=Status.RESOLVED, by=admin)

    assert at_once(count_all, count_all, count_all, resolve_all) == [None] * 4
    assert (totals(admin)["arrived"], totals(admin)["resolved"]) == (20, 20)
