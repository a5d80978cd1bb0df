"""A desk of any size for benchmarks.web, made by copying the sample tickets."""

import copy
import itertools
import random

from django.db import connection
from django.test import Client

from judgments import FakeBackend
from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, User
from triage.criteria.models import Department
from triage.intake.samples import add_samples
from triage.routing.jobs import claim_next
from triage.routing.judging import judge
from triage.tickets.choices import Routing, Status
from triage.tickets.models import Ticket

SHARE_OPEN = 0.2
SHARE_IN_REVIEW = 0.2


class Desk:
    """`headers` signs in an agent, and carries an agent's key. Both have every department."""

    def __init__(self) -> None:
        if Ticket.objects.exists():
            raise SystemExit("This database has tickets. Give the benchmark an empty one.")
        self._random = random.Random(0)
        self._departments = list(Department.objects.all())
        self.headers = self._sign_in()
        add_samples()
        while self.judge_one():
            pass
        self._originals = list(Ticket.objects.all())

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
        missing = max(0, size - Ticket.objects.count())
        originals = itertools.islice(itertools.cycle(self._originals), missing)
        Ticket.objects.bulk_create(map(self._copy, originals), batch_size=1000)
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have by now.

    def drop_waiting(self) -> None:
        Ticket.objects.filter(routing=Routing.WAITING).delete()

    def _copy(self, original: Ticket) -> Ticket:
        ticket = copy.copy(original)
        ticket.pk, ticket.source, ticket.external_id = None, "benchmark", None
        ticket.status = Status.OPEN if self._random.random() < SHARE_OPEN else Status.RESOLVED
        return ticket

    def _sign_in(self) -> dict[str, str]:
        agent, key = User.objects.create_user("agent"), ApiKey(name="benchmark", role="agent")
        secret = issue_key(key)
        agent.departments.set(self._departments)
        key.departments.set(self._departments)
        browser = Client()
        browser.force_login(agent, "django.contrib.auth.backends.ModelBackend")
        session = browser.cookies["sessionid"].value
        return {"Authorization": f"Bearer {secret}", "Cookie": f"sessionid={session}"}
