"""Short ways to set up a support desk and act in it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.support.queue import judge_waiting
from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, User
from triage.criteria.drafts import load_draft
from triage.criteria.models import CriteriaVersion, Department
from triage.intake.accepting import accept_ticket
from triage.intake.submission import Submission
from triage.routing.models import Job
from triage.routing.publishing import publish

PASSWORD = "correct horse battery"


def add_user(username, *departments, **fields):
    user = User.objects.create_user(username, PASSWORD, **fields)
    user.departments.set(Department.objects.filter(key__in=departments))
    return user


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


class Api:
    def __init__(self, role="admin", *departments, name=None, can_review=False):
        self.key = ApiKey(name=name or role, role=role, can_review=can_review)
        self.secret = issue_key(self.key)
        self.key.departments.set(Department.objects.filter(key__in=departments))

    def send(self, method, path, body=None, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body)
        return Client().generic(
            method,
            path if path.startswith(("/", "http")) else f"/api/v1/tickets/{path}",
            "" if body is None else content,
            content_type="application/json",
            headers={"Authorization": f"Bearer {self.secret}", **headers},
        )

    def get(self, path=""):
        return self.send("GET", path)

    def post(self, body, path="", **headers):
        return self.send("POST", path, body, **headers)

    def patch(self, ticket, **body):
        return self.send("PATCH", f"{ticket.pk}/", body)

    def label(self, ticket, **answers):
        return self.post(answers, f"{ticket.pk}/labels/")

    def ids(self, query=""):
        return [ticket["id"] for ticket in self.get(f"?{query}").json()["results"]]


def arrive(body="My invoice is wrong.", **fields):
    return accept_ticket(submission=Submission(body=body, **fields), source="form").ticket


def work():
    """Runs the worker's task until no job is ready."""
    while Job.objects.filter(ready_at__lte=timezone.now()).exists():
        judge_waiting()


def fresh(ticket):
    return type(ticket).objects.get(pk=ticket.pk)


def whereabouts(ticket):
    ticket = fresh(ticket)
    return ticket.routing, ticket.department and ticket.department.key, ticket.priority_key


def published():
    return CriteriaVersion.objects.latest().criteria


def retire(department, *, to=None):
    draft = load_draft(User(pk=0))
    draft.department.options.remove(draft.department.option(department))
    after = CriteriaVersion.objects.latest().number
    publish(criteria=draft, after=after, moves={department: to} if to else {})


def at_once(*actions):
    """Runs each action on its own thread and connection. Gives each result, or its exception."""
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            return action()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def republish(edit):
    """Publishes the criteria as `edit` changes them."""
    draft = load_draft(User(pk=0))
    edit(draft)
    publish(criteria=draft, after=CriteriaVersion.objects.latest().number, moves={})


def post_from(address, user, path, form=None):
    """Posts as htmx does from the page at `address`, and follows where that leads."""
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{address}"}
    return signed_in(user).post(path, form, headers=headers, follow=True)


def act(user, *tickets, at=None, **fields):
    """Presses a button on a page that showed `tickets` as they were when the test read them."""
    form = {"ticket": [f"{ticket.pk}:{ticket.revision}" for ticket in tickets], **fields}
    return post_from(at or tickets[0].get_absolute_url(), user, "/tickets/act/", form)
