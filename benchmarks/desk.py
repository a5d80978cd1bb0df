"""A desk of any size for benchmarks.web: a year of copies of the starter examples' texts."""

import copy
import random
from datetime import timedelta

import numpy as np
from django.db import connection, transaction
from django.db.models import OuterRef
from django.test import Client
from django.utils import timezone

from judgments import FakeBackend
from judgments.embeddings import DIMENSIONS, pack, unit
from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, User
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.models import Article, Passage
from triage.backends import get_local_backend
from triage.criteria.models import Department
from triage.criteria.starter_examples import read_starter_examples
from triage.intake.accepting import accept_tickets
from triage.intake.submission import Submission
from triage.learning.drawing import set_daily_budget
from triage.replies.models import SavedReply
from triage.reports.totalling import count_slice
from triage.routing.queue.jobs import claim_next
from triage.routing.queue.judging import judge
from triage.similarity.sketches import WINDOW, sketch_new_tickets
from triage.similarity.sketching import sketch_meaning
from triage.tickets.choices import Routing, Status
from triage.tickets.clock import keep_time
from triage.tickets.models import Embedding, Event, Judgment, Message, Tag, Ticket
from triage.tickets.requesters import requester_key
from triage.tickets.search import index_tickets

ORIGINALS = 400
AGENTS = 20
BATCH = 2000
SHARE_OPEN = 0.2
SHARE_IN_REVIEW = 0.2
ARTICLES, SAVED_REPLIES = 500, 50


class Desk:
    """Each of `headers` signs someone in, and carries an agent's key with every department."""

    def __init__(self) -> None:
        if Ticket.objects.exists():
            raise SystemExit("This database has tickets. Give the benchmark an empty one.")
        self._random = random.Random(0)
        self._departments = list(Department.objects.all())
        self._agents = [User.objects.create_user(f"agent{number}") for number in range(AGENTS)]
        for agent in self._agents:
            agent.departments.set(self._departments)
        self.headers = self._sign_in(self._agents[0])
        self.admin_headers = self._sign_in(User.objects.create_superuser("admin"))
        set_daily_budget(checks=0)
        texts = self._random.sample([text for text, _ in read_starter_examples()], ORIGINALS)
        accept_tickets(submissions=[Submission(body=text) for text in texts], source="form")
        while self.judge_one():
            pass
        originals = Ticket.objects.select_related("judgment").prefetch_related("events")
        self._originals = list(originals)
        self._encoder = get_local_backend().encoder
        self._embeddings = {ticket.body: _made_up_embedding(ticket.pk) for ticket in originals}
        self._embed(self._originals)
        self._add_knowledge(texts)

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
        while (missing := size - Ticket.objects.count()) > 0:
            self._store(self._random.choices(self._originals, k=min(BATCH, missing)))
        # As on a real desk, every ticket in similarity's window has an embedding.
        self._embed(list(Ticket.objects.order_by("-pk")[:WINDOW]))
        while count_slice() or sketch_new_tickets():
            pass
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have by now.

    def drop_waiting(self) -> None:
        Ticket.objects.filter(routing=Routing.WAITING).delete()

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
            Message(ticket=t, kind=Message.Kind.REPLY, body=f"Hi Pat, you wrote: {t.body}")
            for t in tickets
            if t.status == Status.RESOLVED
        )

    def _embed(self, tickets: list[Ticket]) -> None:
        embeddings = [
            Embedding(ticket=t, encoder=self._encoder, vector=self._embeddings[t.body])
            for t in tickets
            if t.body in self._embeddings
        ]
        Embedding.objects.bulk_create(embeddings, ignore_conflicts=True, batch_size=200)

    def _add_knowledge(self, texts: list[str]) -> None:
        for number in range(ARTICLES):
            body = "\n\n".join(self._random.sample(texts, 15))
            save_article(article=Article(title=f"Article {number}", body=body))
        passages, embeddings = list(Passage.objects.all()), list(self._embeddings.values())
        for passage in passages:
            passage.encoder = self._encoder
            passage.sketch = sketch_meaning(self._random.choice(embeddings))
        Passage.objects.bulk_update(passages, ["encoder", "sketch"], batch_size=200)
        SavedReply.objects.bulk_create(
            SavedReply(title=f"Reply {number}", body=text)
            for number, text in enumerate(texts[:SAVED_REPLIES])
        )

    def _copy(self, original: Ticket) -> Ticket:
        ticket, is_open = copy.copy(original), self._random.random() < SHARE_OPEN
        ticket.pk, ticket.is_counted = None, False
        ticket.requester = f"customer{self._random.randrange(30_000)}@example.com"
        ticket.requester_key = requester_key(ticket.requester)
        days = self._random.uniform(0, 4 if is_open else 365)
        ticket.created_at = timezone.now() - timedelta(days=days)
        if ticket.department_id and (not is_open or self._random.random() < 0.5):
            ticket.assignee = self._random.choice(self._agents)
        if not is_open:
            ticket.status = Status.RESOLVED
            ticket.resolved_at = ticket.created_at + timedelta(days=min(days, 0.5))
        return ticket

    def _sign_in(self, user: User) -> dict[str, str]:
        key = ApiKey(name="benchmark", role="agent")
        secret = issue_key(key)
        key.departments.set(self._departments)
        browser, token = Client(), "b" * 32
        browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
        cookies = f"sessionid={browser.cookies['sessionid'].value}; csrftoken={token}"
        return {"Authorization": f"Bearer {secret}", "Cookie": cookies, "X-CSRFToken": token}


def _made_up_embedding(seed: int) -> bytes:
    """It costs as much to read and compare as a real one."""
    return pack(unit(np.random.default_rng(seed).normal(size=(5, DIMENSIONS))))


def _moved(row: Judgment | Event, ticket: Ticket) -> Judgment | Event:
    row = copy.copy(row)
    row.pk, row.ticket, row.created_at = None, ticket, ticket.created_at
    return row
