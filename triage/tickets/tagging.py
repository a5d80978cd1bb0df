from collections import Counter

from django.db import connection
from django.db.models import Exists, Max, OuterRef, Subquery

from triage.accounts.models import Actor, User
from triage.criteria.rules import MAX_TAG_LENGTH
from triage.errors import Refused
from triage.text import storable
from triage.tickets.models import Event, Tag, Ticket, TicketQuerySet

MAX_TAGS = 20
MOST_SUGGESTED = 100
TAGGINGS_CONSULTED = 2000
RARE_UP_TO = 10_000


def tag_name(typed: str) -> str:
    """“VIP ” and “vip” are one tag."""
    name = " ".join(storable(typed).lower().split())
    if not 0 < len(name) <= MAX_TAG_LENGTH:
        raise Refused(f"A tag needs 1 to {MAX_TAG_LENGTH} characters.", field="tag")
    return name


def put_tag(ticket: Ticket, name: str, *, by: Actor | None = None) -> bool:
    """Tags a locked ticket. False if it has no room, which must not stop a rule or a merge."""
    name, present = tag_name(name), set(ticket.tags.values_list("name", flat=True))
    if name in present:
        return True
    if len(present) >= MAX_TAGS:
        return False
    ticket.tags.create(name=name)
    Event.record(ticket, Event.Kind.CHANGED, by, field="tag", old=None, new=name)
    return True


def take_tag(ticket: Ticket, name: str, *, by: Actor | None = None) -> None:
    """Takes a tag off a locked ticket, if it is there."""
    name = tag_name(name)
    deleted, _ = ticket.tags.filter(name=name).delete()
    if deleted:
        Event.record(ticket, Event.Kind.CHANGED, by, field="tag", old=name, new=None)


def with_tag(tickets: TicketQuerySet, name: str) -> TicketQuerySet:
    """Given a join, a database may look for a rare tag on every open ticket."""
    ids = Tag.objects.filter(name=name).order_by().values("ticket")
    if connection.vendor == "postgresql" and not ids[RARE_UP_TO:].exists():
        # PostgreSQL takes an array for short, and so starts from it.
        return tickets.filter(pk__in=Subquery(ids, template="(SELECT unnest(ARRAY(%(subquery)s)))"))
    return tickets.filter(pk__in=ids)


def tags_in_use(user: User) -> list[str]:
    """Those lately put on tickets that this person can see, the most used first."""
    newest = Tag.objects.aggregate(newest=Max("pk", default=0))["newest"]
    recent = Tag.objects.filter(pk__gt=newest - TAGGINGS_CONSULTED)
    is_visible = Exists(Ticket.objects.visible_to(user).filter(pk=OuterRef("ticket")))
    # Asked to group them, SQLite would read every tag in the order of their names.
    uses = Counter(sorted(recent.filter(is_visible).order_by().values_list("name", flat=True)))
    return [name for name, _ in uses.most_common(MOST_SUGGESTED)]
