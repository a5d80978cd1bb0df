"""A desk of any size for benchmarks.web: a year of copies of the starter examples' texts."""

import copy
import random
import uuid
import zlib
from datetime import timedelta
from functools import cache

import numpy as np
from django.db import connection, transaction
from django.db.models import F, OuterRef
from django.test import Client
from django.utils import timezone

from benchmarks.copying import copy_tickets
from judgments import FakeBackend
from judgments.embeddings import DIMENSIONS, pack, unit
from tests.support.queue import claim_next, judge
from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, User
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.models import Article, Passage
from triage.backends import get_local_backend
from triage.criteria.models import CriteriaVersion, Department
from triage.criteria.starter_examples import read_starter_examples
from triage.intake.accepting import accept_tickets
from triage.intake.submission import Submission
from triage.learning.drawing import set_daily_budget
from triage.learning.models import Example
from triage.replies.models import SavedReply
from triage.reports.totalling import count_slice
from triage.similarity.sketches import sketch_new_tickets, window_start
from triage.similarity.sketching import sketch_meaning
from triage.tickets.choices import Status
from triage.tickets.clock import keep_time
from triage.tickets.models import (
    Embedding,
    Event,
    Judgment,
    Label,
    Message,
    SpotCheck,
    Tag,
    Ticket,
    TicketQuerySet,
)
from triage.tickets.requesters import requester_key
from triage.tickets.search import index_tickets

Headers = dict[str, str]

ORIGINALS = 400
# This many are made one by one, and the database copies them.
SEED = 5000
AGENT, AGENTS = "agent", 20
SHARE_OPEN = 0.2
# The originals are all open.
SEED_OPEN = (SHARE_OPEN * SEED - ORIGINALS) / (SEED - ORIGINALS)
NOT_OPEN = {Status.RESOLVED: 0.95, Status.SPAM: 0.03, Status.PENDING: 0.02}
SHARE_SNOOZED = 0.02
ONE_LABEL_IN = 25
SPOT_CHECKS = 1000
SHARE_IN_REVIEW = 0.2
ARTICLES, SAVED_REPLIES = 500, 50


class Desk:
    """Each of the headers signs someone in, and carries an agent's key.

    `narrow_headers` see one department, and the others see them all.
    """

    def __init__(self) -> None:
        """In an empty database, or in one that an earlier run filled."""
        self._random = random.Random(0)
        self._departments = list(Department.objects.all())
        self._encoder = get_local_backend().encoder
        agents = User.objects.filter(username__startswith=AGENT).order_by("pk")
        if not agents.exists():
            self._found()
        self._agents = list(agents)
        self.headers = self.sign_in(self._agents[0], self._departments)
        self.admin_headers = self.sign_in(User.objects.get(username="admin"), self._departments)
        self.narrow_headers = self.sign_in(User.objects.get(username="solo"), self._departments[:1])
        secret = issue_key(ApiKey(name=f"intake {uuid.uuid4().hex}", role="intake"))
        self.intake_headers = {"Authorization": f"Bearer {secret}"}

    @property
    def ticket_id(self) -> int:
        """Of an open ticket with a department and a requester."""
        tickets = Ticket.objects.filter(status=Status.OPEN, pk__gt=ORIGINALS).awake()
        return tickets.exclude(department=None).earliest("pk").pk

    def _found(self) -> None:
        if Ticket.objects.exists():
            raise SystemExit("This database has tickets. Give the benchmark an empty one.")
        for number in range(AGENTS):
            User.objects.create_user(f"{AGENT}{number}").departments.set(self._departments)
        User.objects.create_user("solo", can_review=False).departments.set(self._departments[:1])
        User.objects.create_superuser("admin")
        set_daily_budget(checks=0)
        texts = self._random.sample([text for text, _ in read_starter_examples()], ORIGINALS)
        accept_tickets(submissions=[Submission(body=text) for text in texts], source="form")
        while self.judge_one():
            pass
        self._add_knowledge(texts)
        # Their copies must not look like a burst of new tickets.
        for pk in Ticket.objects.values_list("pk", flat=True):
            arrived = timezone.now() - timedelta(days=self._random.uniform(0, 4))
            Ticket.objects.filter(pk=pk).update(created_at=arrived)

    def judge_one(self) -> bool:
        backend = FakeBackend(
            department=self._random.choice(self._departments).key,
            department_applies=self._random.random() > SHARE_IN_REVIEW,
            is_urgent=self._random.random() < 0.1,
            frustration=self._random.randrange(3),
            is_spam=False,
        )
        if job := claim_next():
            judge(job, backend)
        return job is not None

    def grow_to(self, size: int) -> None:
        if (missing := min(size, SEED) - Ticket.objects.count()) > 0:
            originals = Ticket.objects.select_related("judgment").prefetch_related("events")
            self._store(self._random.choices(list(originals[:ORIGINALS]), k=missing))
        self._check_some()
        self._settle()
        if (missing := size - Ticket.objects.count()) > 0:
            seed = list(Ticket.objects.order_by("pk").values_list("pk", flat=True)[:SEED])
            copy_tickets(seed, count=missing, agents=[agent.pk for agent in self._agents])
        # As on a real desk, every ticket in similarity's window has an embedding.
        self._embed(Ticket.objects.filter(pk__gt=window_start(), embedding=None))
        while sketch_new_tickets():
            pass
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have by now.

    def _check_some(self) -> None:
        """Spot checks are drawn by the day, so a larger desk has no more of them."""
        version = CriteriaVersion.objects.latest()
        tickets = Ticket.objects.filter(pk__lte=SEED, status=Status.RESOLVED).order_by("pk")
        placed = tickets.exclude(department=None).values_list("pk", "department__key")
        checks = [
            SpotCheck(
                ticket_id=pk,
                version=version,
                answers={version.criteria.roles.department: key},
                answered_at=timezone.now(),
            )
            for pk, key in placed[:SPOT_CHECKS]
        ]
        SpotCheck.objects.bulk_create(checks, ignore_conflicts=True)

    def _settle(self) -> None:
        """Does at once what the chores would have done by now."""
        late = Ticket.objects.filter(status=Status.OPEN, breached_at=None)
        late.filter(due_at__lt=timezone.now()).update(breached_at=F("due_at"), is_counted=False)
        Event.objects.filter(is_handled=False).update(is_handled=True)
        while count_slice():
            pass

    @transaction.atomic
    def _store(self, originals: list[Ticket]) -> None:
        tickets = [self._copy(original) for original in originals]
        keep_time(tickets)
        Ticket.objects.bulk_create(tickets)
        index_tickets(tickets)
        pairs = list(zip(originals, tickets, strict=True))
        Judgment.objects.bulk_create(_moved(old.judgment, new) for old, new in pairs)
        own = Judgment.objects.filter(ticket=OuterRef("pk")).values("pk")
        Ticket.objects.filter(pk__gte=tickets[0].pk).update(judgment=own)
        Event.objects.bulk_create(_moved(e, new) for old, new in pairs for e in old.events.all())
        Tag.objects.bulk_create(Tag(ticket=t, name=f"tag {t.pk % 97}") for t in tickets[::5])
        Message.objects.bulk_create(
            Message(
                ticket=t,
                kind=Message.Kind.REPLY,
                body=f"Hi Pat, you wrote: {t.body}",
                created_at=t.resolved_at,
            )
            for t in tickets
            if t.resolved_at
        )
        self._label([ticket for ticket in tickets[::ONE_LABEL_IN] if ticket.department])

    def _label(self, tickets: list[Ticket]) -> None:
        version = CriteriaVersion.objects.latest()
        Label.objects.bulk_create(
            Label(
                ticket=ticket,
                version=version,
                criterion=version.criteria.roles.department,
                option=ticket.department.key,
                origin=Label.Origin.REVIEW,
                event=ticket.events.last(),
            )
            for ticket in tickets
        )

    def embed_lessons(self) -> None:
        """A real desk has had these since it judged each ticket, and since its first fit."""
        labelled = Ticket.objects.filter(pk__in=Label.objects.values("ticket"))
        checked = Ticket.objects.filter(pk__in=SpotCheck.objects.values("ticket"))
        for tickets in (labelled, checked):
            self._embed(tickets.filter(embedding=None))
        # A copy of a spot check's text would not teach, and nearly all of them are.
        labelled.update(text_digest=F("pk"))
        for pk, text in Example.objects.values_list("pk", "text"):
            vector = _made_up_embedding(text)
            Example.objects.filter(pk=pk).update(encoder=self._encoder, vector=vector)

    def _embed(self, tickets: TicketQuerySet) -> None:
        embeddings = [
            Embedding(ticket_id=pk, encoder=self._encoder, vector=_made_up_embedding(body))
            for pk, body in tickets.values_list("pk", "body")
        ]
        Embedding.objects.bulk_create(embeddings, batch_size=200)

    def _add_knowledge(self, texts: list[str]) -> None:
        for number in range(ARTICLES):
            body = "\n\n".join(self._random.sample(texts, 15))
            save_article(article=Article(title=f"Article {number}", body=body))
        passages = list(Passage.objects.all())
        for passage in passages:
            passage.encoder = self._encoder
            passage.sketch = sketch_meaning(_made_up_embedding(self._random.choice(texts)))
        Passage.objects.bulk_update(passages, ["encoder", "sketch"], batch_size=200)
        SavedReply.objects.bulk_create(
            SavedReply(title=f"Reply {number}", body=text)
            for number, text in enumerate(texts[:SAVED_REPLIES])
        )

    def _copy(self, original: Ticket) -> Ticket:
        ticket, is_open = copy.copy(original), self._random.random() < SEED_OPEN
        ticket.pk, ticket.is_counted = None, False
        ticket.requester = f"customer{self._random.randrange(30_000)}@example.com"
        ticket.requester_key = requester_key(ticket.requester)
        days = self._random.uniform(0, 4 if is_open else 365)
        ticket.created_at = timezone.now() - timedelta(days=days)
        if ticket.department_id and (not is_open or self._random.random() < 0.5):
            ticket.assignee = self._random.choice(self._agents)
        if not is_open:
            ticket.status = self._random.choices(list(NOT_OPEN), list(NOT_OPEN.values()))[0]
        if ticket.status == Status.RESOLVED:
            ticket.resolved_at = ticket.created_at + timedelta(days=min(days, 0.5))
        if ticket.can_snooze and self._random.random() < SHARE_SNOOZED:
            ticket.snoozed_until = timezone.now() + timedelta(days=7)
        return ticket

    def sign_in(self, user: User, departments: list[Department]) -> Headers:
        key = ApiKey(name=f"{user} {uuid.uuid4().hex}", role=user.role, can_review=user.can_review)
        secret = issue_key(key)
        key.departments.set(departments)
        browser, token = Client(), "b" * 32
        browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
        cookies = f"sessionid={browser.cookies['sessionid'].value}; csrftoken={token}"
        return {"Authorization": f"Bearer {secret}", "Cookie": cookies, "X-CSRFToken": token}


@cache
def _made_up_embedding(text: str) -> bytes:
    """It costs as much to read and compare as a real one."""
    seed = zlib.crc32(text.encode())
    return pack(unit(np.random.default_rng(seed).normal(size=(5, DIMENSIONS))))


def _moved(row: Judgment | Event, ticket: Ticket) -> Judgment | Event:
    row = copy.copy(row)
    row.pk, row.ticket, row.created_at = None, ticket, ticket.created_at
    return row
