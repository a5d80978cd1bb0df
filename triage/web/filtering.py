"""Puts a queue's filters into words: its title, its chips and the filter menu."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion, Department
from triage.inbox.models import SavedView
from triage.inbox.queues import Queue, query_of
from triage.tickets.choices import PRIORITIES
from triage.tickets.filters import answer_value

Filter = tuple[str, str]

VIEWS: dict[Filter, str] = {
    ("assignee", "me"): "My tickets",
    ("assignee", "none"): "Unassigned",
    ("due", "soon"): "Due soon",
    ("due", "overdue"): "Overdue",
    ("snoozed", "true"): "Snoozed",
    ("status", "spam"): "Spam",
    ("routing", "review"): "In review",
    ("routing", "waiting"): "Waiting to be judged",
    ("routing", "auto"): "Routed by themselves",
    ("routing", "confirmed"): "Placed by a person",
}
NAMES = {"q": "Words", "external_id": "External id"}


@dataclass(frozen=True)
class Link:
    title: str
    query: str


@dataclass(frozen=True)
class Heading:
    """`view` is the query of the sidebar's entry. Each chip's link takes its filter off."""

    title: str
    view: str
    chips: list[Link]
    is_saved: bool


def heading_of(queue: Queue, saved_views: Iterable[SavedView]) -> Heading:
    saved = next((view for view in saved_views if view.query == queue.query), None)
    title, named = _view_of(queue)
    titles = _titles() if queue.filters - named else {}
    shown = sorted(f for f in queue.filters - named if f[0] != "status" or f in titles)
    chips = [Link(titles.get(f) or _spelled(f), query_of(queue.filters - {f})) for f in shown]
    if saved:
        return Heading(saved.name, saved.query, chips, is_saved=True)
    return Heading(title, query_of(named), chips, is_saved=False)


def _view_of(queue: Queue) -> tuple[str, set[Filter]]:
    given = dict(queue.filters)
    if "q" in given:
        return f"Search for “{given['q']}”", {("q", given["q"])}
    if "incident" in given:
        return "Likely incident", {("incident", given["incident"])}
    for name, key in queue.filters:
        if name == "department" and (department := Department.objects.filter(key=key).first()):
            return department.name, {(name, key)}
    known = ((title, {view}) for view, title in VIEWS.items() if view in queue.filters)
    return next(known, ("All tickets", set()))


def filter_menu(queue: Queue, people: Iterable[User], tags: Iterable[str]) -> list[Link]:
    titles = _titles()
    titles |= {("assignee", person.username): f"Assignee: {person}" for person in people}
    titles |= {("tag", tag): f"Tag: {tag}" for tag in tags}
    return [
        Link(title, query_of(_with(queue.filters, added)))
        for added, title in titles.items()
        if added not in queue.filters
    ]


def _with(filters: set[Filter], added: Filter) -> set[Filter]:
    """Answers add up. Any other filter replaces the last of its kind."""
    return {added, *(f for f in filters if f[0] != added[0] or f[0] == "answer")}


def _titles() -> dict[Filter, str]:
    priorities = {("priority", key): f"Priority: {p.label}" for key, p in PRIORITIES.items()}
    return {**priorities, **VIEWS, **dict(_criteria_titles())}


def _criteria_titles() -> Iterator[tuple[Filter, str]]:
    criteria = CriteriaVersion.objects.latest().criteria
    for criterion in criteria.asked:
        for option in criterion.options if criterion is not criteria.department else ():
            yield ("answer", answer_value(criterion, option)), f"{criterion.name}: {option.title}"
    for option in criteria.department.options:
        yield ("department", option.id), f"Department: {option.title}"


def _spelled(chosen: Filter) -> str:
    name, value = chosen
    return f"{NAMES.get(name, name.capitalize())}: {value}"
