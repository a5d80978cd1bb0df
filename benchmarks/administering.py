"""The requests of benchmarks.web that change settings, or erase."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx
from django.db.models import Model
from django.urls import reverse
from django.utils import timezone

from benchmarks.addresses import TICKET, Actions
from benchmarks.browsing import Prepared, Visitor, unique
from benchmarks.desk import Desk
from tests.support.mail_servers import running_smtp
from tests.support.webhooks import Receiver, serving, subscribe
from triage.accounts.links import invite
from triage.accounts.models import ApiKey, Invitation, User
from triage.assist.checks.models import ReplyCriterion
from triage.assist.knowledge.models import Article
from triage.criteria.models import CriteriaVersion, Department
from triage.intake.models import SampleSet
from triage.intake.samples import add_samples
from triage.learning.models import Notice
from triage.mail.models import Mailbox
from triage.operations.models import Erasure
from triage.replies import models as replies
from triage.similarity.models import Incident
from triage.sla.models import Calendar
from triage.tickets.choices import Status
from triage.tickets.models import Message, SpotCheck, Ticket
from triage.tickets.requesters import requester_key
from triage.webhooks.models import Delivery, Topic, Webhook

PASSWORD = "correct horse battery"


def page_of(model: type[Model], page: str, *args: object) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


@contextmanager
def administering(client: httpx.Client, desk: Desk) -> Iterator[Actions]:
    admin = Visitor(client, User.objects.get(username="admin"))
    with serving(Receiver()) as receiver, running_smtp("none") as smtp:
        sending = {"smtp_host": "127.0.0.1", "smtp_port": smtp.port, "smtp_security": "none"}
        mailbox = Mailbox.objects.create(address=f"{unique()}@example.com", **sending)
        actions = _desk(admin) | _erasing(admin) | _buttons(admin, mailbox, receiver.url)
        actions |= _forms(admin, sending, receiver.url)
        yield {f"Admin: {name}": action for name, action in actions.items()} | {
            "API: erase a requester": Prepared(
                _requester,
                lambda name: client.post(
                    "/api/v1/erasures/",
                    json={"requester": name, "confirm": True},
                    headers=desk.admin_headers,
                ).raise_for_status(),
            )
        }


def _forms(admin: Visitor, sending: dict[str, object], url: str) -> Actions:
    additions: dict[type[Model], Callable[[], dict[str, object]]] = {
        User: lambda: {"username": unique(), "password1": PASSWORD, "password2": PASSWORD},
        Invitation: lambda: {"invitee": "Sam"},
        ApiKey: lambda: {"name": unique(), "role": "intake"},
        Article: lambda: {"title": unique(), "body": TICKET["body"]},
        replies.SavedReply: lambda: {"title": unique(), "body": TICKET["body"]},
        ReplyCriterion: lambda: {
            **{"name": unique(), "when_true": "It is kind.", "when_false": "It is not."},
            "is_on": [],
        },
        Mailbox: lambda: {"address": f"{unique()}@example.com", **sending},
        Webhook: lambda: {"name": unique(), "url": url},
    }

    def save(path: Callable[[], str], changes: Callable[[], dict[str, object]] = dict) -> Prepared:
        """Opens the form, and saves it."""
        return Prepared(
            lambda: (path(), changes()),
            lambda given: admin.post(given[0], admin.form_at(given[0]) | given[1]),
        )

    def newest(model: type[Model], page: str) -> Callable[[], str]:
        return lambda: page_of(model, page, model._default_manager.latest("pk").pk)

    actions: Actions = {}
    for model, fields in additions.items():
        name = model._meta.verbose_name
        actions[f"add one {name}"] = save(lambda model=model: page_of(model, "add"), fields)
        if model is not Invitation:
            actions[f"save one {name}"] = save(newest(model, "change"))
        if model in (Article, replies.SavedReply, Webhook):
            actions[f"delete one {name}"] = Prepared(
                newest(model, "delete"),
                lambda path: [admin.get(path), admin.post(path, {"post": "yes"})],
            )
    return actions | {
        "save a department": save(newest(Department, "change"), lambda: {"capacity": 12}),
        "change the hours": save(lambda: page_of(Calendar, "changelist"), lambda: {"sunday": ""}),
    }


def _buttons(admin: Visitor, mailbox: Mailbox, url: str) -> Actions:
    webhook, solo = subscribe(url, Topic.INCIDENT), User.objects.get(username="solo")

    def invitation() -> str:
        invite(invitation=(made := Invitation()), by=User.objects.get(username="admin"))
        return page_of(Invitation, "revoke", made.pk)

    def delivery() -> str:
        made = webhook.deliveries.create(cause=unique(), topic=Topic.TEST)
        return page_of(Delivery, "resend", made.pk)

    def on_the_list(model: type[Model], action: str, pk: int) -> Callable[[], object]:
        form = {"action": action, "_selected_action": pk}
        return lambda: admin.post(page_of(model, "changelist"), form)

    key = ApiKey.objects.filter(role="intake").earliest("pk")
    return {
        "test a mailbox": lambda: admin.post(page_of(Mailbox, "test", mailbox.pk)),
        "test a webhook": lambda: admin.post(page_of(Webhook, "test", webhook.pk)),
        "rotate a webhook's secret": lambda: [
            admin.get(page_of(Webhook, "rotating", webhook.pk)),
            admin.post(page_of(Webhook, "rotate", webhook.pk)),
        ],
        "resend a delivery": Prepared(delivery, admin.post),
        "revoke an invitation": Prepared(invitation, admin.post),
        "issue a password link": lambda: admin.post(page_of(User, "reset", solo.pk)),
        "unlock a person": on_the_list(User, "unlock", solo.pk),
        "revoke a key": on_the_list(ApiKey, "revoke", key.pk),
        "assign a department by hand": on_the_list(
            Department, "assign_by_hand", Department.objects.earliest("pk").pk
        ),
        "make a first key": lambda: admin.post("/welcome/"),
    }


def _desk(admin: Visitor) -> Actions:
    def incident() -> str:
        made = Incident.objects.create(started_at=timezone.now(), last_arrival_at=timezone.now())
        made.members.create(ticket=Ticket.objects.filter(incident_member=None).latest("pk"))
        return f"/incidents/{made.pk}/dismiss/"

    def spot_check() -> str:
        ticket = Ticket.objects.filter(spot_check=None).exclude(judgment=None).latest("pk")
        SpotCheck.objects.create(ticket=ticket, version=CriteriaVersion.objects.latest())
        return f"/spot-checks/{ticket.pk}/"

    def failed_reply() -> str:
        reply = Message.objects.filter(kind=Message.Kind.REPLY, delivery=None).latest("pk")
        replies.Delivery.objects.create(reply=reply, recipient="pat@example.com", ready_at=None)
        return f"/tickets/{reply.ticket_id}/resend/{reply.pk}/"

    def samples() -> None:
        SampleSet.objects.all().delete()
        add_samples()

    return {
        "dismiss an incident": Prepared(incident, admin.post),
        "answer a spot check": Prepared(
            spot_check,
            lambda path: admin.post(path, {"place": "department:billing", "urgent": "false"}),
        ),
        "send a reply again": Prepared(failed_reply, admin.post),
        "dismiss a notice": Prepared(
            Notice.objects.create, lambda it: admin.post("/quality/dismiss/", {"notice": it.pk})
        ),
        "set the spot checks' budget": lambda: admin.post(
            "/quality/budget/", {"checks": 0, "once_certified": 0}
        ),
        "remove the samples": Prepared(samples, lambda _: admin.post("/samples/remove/")),
    }


def _erasing(admin: Visitor) -> Actions:
    def erase(requester: str) -> None:
        for confirmed in ({}, {"confirm": 1}):
            admin.post(page_of(Erasure, "requester"), {"requester": requester, **confirmed})

    return {
        "preview an erasure, then erase": Prepared(_requester, erase),
        "set retention, then turn it off": lambda: [
            admin.post(page_of(Erasure, "retention"), {"days": 300, "confirm": 1}),
            admin.post(page_of(Erasure, "keep")),
        ],
    }


def _requester() -> str:
    """A new one, with ten resolved tickets."""
    name, tickets = f"{unique()}@example.com", Ticket.objects.filter(status=Status.RESOLVED)
    ids = list(tickets.order_by("-pk").values_list("pk", flat=True)[:10])
    Ticket.objects.filter(pk__in=ids).update(requester=name, requester_key=requester_key(name))
    return name
