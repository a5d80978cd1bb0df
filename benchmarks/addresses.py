"""The requests that benchmarks.web times."""

import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

import httpx
from django.contrib import admin
from django.urls import reverse
from django.utils import timezone

from benchmarks.browsing import Prepared
from benchmarks.desk import Desk, Headers
from triage.accounts.models import ApiKey, User
from triage.assist.knowledge.models import Article
from triage.criteria.models import Department
from triage.replies.models import SavedReply
from triage.tickets.models import Ticket

Actions = dict[str, Callable[[], object] | Prepared]

PART = {"HX-Request": "true"}
ANONYMOUS = {"Cookie": ""}
TICKET = {"subject": "Charged twice", "body": "My card was charged twice for March. " * 20}
TODAY = timezone.localdate()
YEAR = f"period=dates&first={TODAY - timedelta(days=364)}&last={TODAY}"

# Each is asked of the list page and of the API.
FILTERS = {
    "no filter": "",
    "a department": "department=billing",
    "a department and priority": "department=billing&priority=urgent",
    "a priority that none has": "priority=low",
    "mine": "assignee=me",
    "a colleague's": "assignee=agent7",
    "unassigned": "assignee=none",
    "due soon": "due=soon",
    "snoozed": "snoozed=true",
    "in review": "routing=review",
    "a routing that none has": "routing=confirmed",
    "pending": "status=pending",
    "resolved": "status=resolved",
    "spam": "status=spam",
    "a common answer": "answer=frustration:2",
    "three answers that few have": (
        "answer=is_urgent:yes&answer=frustration:2&answer=department:sales"
    ),
    "an answer that none has": "answer=is_spam:yes",
    "a tag": "tag=tag+5",
    "a tag that none has": "tag=nothing",
    "a requester": "requester={requester}",
    "an external id": "external_id=7005001",
    "an incident": "incident=1",
    "search, a common word": "q=the",
    "search, a word in 1 of 30": "q=refund",
    "search, a rare word": "q=7005001",
    "search, a word that none has": "q=zebra",
    "search, the start of a word": "q=pa",
    "search, a common and a rare word": "q=the+7005001",
    "search, a ticket's number": "q=%2317",
}
PAGES = {
    "Dashboard": "/",
    "List: page 100": "/tickets/?page=100",
    "The menus": "/tickets/menus/",
    "A ticket": "/tickets/{id}/",
    "Its pulse": "/tickets/{id}/pulse/",
    "Its similar tickets": "/tickets/{id}/similar/",
    "Its suggestions": "/tickets/{id}/suggestions/",
    "Its draft": "/tickets/{id}/draft/",
    "An article": "/articles/1/",
    "New ticket": "/tickets/new/",
    "Review": "/review/",
    "Spot checks": "/spot-checks/",
    "Quality": "/quality/",
    "A confusion": "/quality/confusion/?suggested=1&chosen=2",
    "Reports": "/reports/",
    "Reports, a year": f"/reports/?{YEAR}",
    "Reports, agents as CSV": "/reports/agents.csv",
    "Password": "/password/",
    "Export, one requester": "/tickets/export/?requester={requester}",
    "API: a ticket": "/api/v1/tickets/{id}/",
    "API: its similar tickets": "/api/v1/tickets/{id}/similar/",
    "API: its messages": "/api/v1/tickets/{id}/messages/",
    "API: its notes": "/api/v1/tickets/{id}/notes/",
    "API: departments": "/api/v1/departments/",
    "API: schema": "/api/v1/schema/",
    "API: docs": "/api/v1/docs/",
    "API: models": "/v1/models",
    "Health": "/healthz",
}
NARROW_PAGES = {
    "dashboard": "/",
    "list": "/tickets/",
    "resolved": "/tickets/?status=resolved",
    "due soon": "/tickets/?due=soon",
    "search, a common word": "/tickets/?q=the",
    "menus": "/tickets/menus/",
    "quality": "/quality/",
    "reports": "/reports/",
    "API list": "/api/v1/tickets/",
    "API list, in review": "/api/v1/tickets/?routing=review",
}
ADMIN_PAGES = {
    "dashboard": "/",
    "list": "/tickets/",
    "quality": "/quality/",
    "welcome": "/welcome/",
    "download": "/download/",
    "criteria": "/criteria/",
    "rules": "/criteria/rules/",
    "versions": "/criteria/versions/",
    "compare versions": "/criteria/versions/compare/",
    "replay progress": "/criteria/replay/progress/",
    "examples": "/examples/",
    "imports": "/import/",
    "status": "/status/",
    "metrics": "/metrics",
    "settings": "/admin/",
    "API criteria": "/api/v1/criteria/",
}


def visit(
    client: httpx.Client, method: str, path: str, headers: Headers | None, form: Any = None
) -> None:
    """Follows a redirect as the same person. httpx would leave out the cookie."""
    response = client.request(method, path, headers=headers, data=form)
    if "HX-Refresh" in response.headers or "/sign-in/" in response.headers.get("Location", ""):
        raise httpx.HTTPError("Not signed in.")
    if response.has_redirect_location:
        visit(client, "GET", response.headers["Location"], headers)
    else:
        response.raise_for_status()


def _settings_pages() -> Iterator[tuple[str, str]]:
    for model in admin.site._registry:
        meta, first = model._meta, model._default_manager.order_by("pk").first()
        view = f"admin:{meta.app_label}_{meta.model_name}"
        yield str(meta.verbose_name_plural), reverse(f"{view}_changelist")
        if first and model in (User, Department, ApiKey, Article, SavedReply):
            yield f"change one {meta.verbose_name}", reverse(f"{view}_change", args=[first.pk])
            yield f"history of one {meta.verbose_name}", reverse(f"{view}_history", args=[first.pk])


def reads(client: httpx.Client, desk: Desk) -> Actions:
    def get(path: str, headers: Headers | None = None) -> Callable[[], object]:
        address = path.format(id=desk.ticket_id, requester=requester)
        return lambda: visit(client, "GET", address, headers)

    requester = Ticket.objects.exclude(requester="").earliest("pk").requester
    return {
        **{name: get(path) for name, path in PAGES.items()},
        **{f"List: {name}": get(f"/tickets/?{query}") for name, query in FILTERS.items()},
        **{
            f"API list: {name}": get(f"/api/v1/tickets/?{query}") for name, query in FILTERS.items()
        },
        **{
            f"One department: {n}": get(path, desk.narrow_headers)
            for n, path in NARROW_PAGES.items()
        },
        **{
            f"Admin: {n}": get(path, desk.admin_headers)
            for n, path in (ADMIN_PAGES | dict(_settings_pages())).items()
        },
        "Sign-in page": get("/sign-in/", ANONYMOUS),
        "Readiness": lambda: client.get("/readyz"),  # With no worker, it may answer 503.
        "Intake key: list": get("/api/v1/tickets/", desk.intake_headers),
        "Open a ticket beside the list": get(
            "/tickets/?ticket={id}", PART | {"HX-Boosted": "true"}
        ),
        "Refresh the list": get("/tickets/", PART | {"HX-Target": "rows"}),
    }


def writes(client: httpx.Client, desk: Desk) -> Actions:
    def press(*paths: str, by: Headers | None = None, **form: object) -> Callable[[], object]:
        headers = (by or {}) | PART | {"HX-Current-URL": f"{client.base_url}/tickets/?ticket={pk}"}
        return lambda: [visit(client, "POST", path, headers, form) for path in paths]

    def send(method: str, path: str, body: Callable[[], object]) -> Callable[[], object]:
        address = f"/api/v1/tickets/{path}"
        return lambda: client.request(method, address, json=body()).raise_for_status()

    def ticket() -> dict[str, object]:
        return TICKET | {"external_id": uuid.uuid4().hex}

    pk, doubtful = desk.ticket_id, Ticket.objects.in_review().earliest("pk").pk
    replay = ("/criteria/replay/start/", "/criteria/replay/cancel/")
    return {
        "Resolve, then undo": press(
            "/tickets/act/", "/tickets/undo/", ticket=pk, action="status:resolved"
        ),
        "Write a note": press(f"/tickets/{pk}/note/", text="Called them."),
        "Next ticket for me": press("/tickets/next/"),
        "Next ticket, for one department": press("/tickets/next/", by=desk.narrow_headers),
        "Skip in review": press(f"/review/{doubtful}/skip/"),
        "Answer in review, then undo": lambda: press(
            f"/review/{doubtful}/",
            "/review/undo/",
            verdict="department:billing",
            revision=Ticket.objects.get(pk=doubtful).revision,
        )(),
        "Hold in review": press(f"/review/{doubtful}/hold/"),
        "Skip a spot check": press(f"/spot-checks/{pk}/skip/"),
        "Save a view, then remove it": lambda: [
            press("/tickets/view/?priority=high", **form)()
            for form in ({"text": "High"}, {"remove": 1})
        ],
        "Away, then back": lambda: [
            press("/away/", by=desk.admin_headers, away=answer)() for answer in ("yes", "no")
        ],
        "Stop a draft, then clear": press(
            f"/tickets/{pk}/draft/stop/", f"/tickets/{pk}/draft/clear/"
        ),
        "Start a replay, then cancel": press(*replay, by=desk.admin_headers, size=500),
        "API: preview an erasure": lambda: client.post(
            "/api/v1/erasures/", json={"requester": "pat@example.com"}, headers=desk.admin_headers
        ).raise_for_status(),
        "Preview retention": press(
            reverse("admin:operations_erasure_retention"), by=desk.admin_headers, days=300
        ),
        "API: change a ticket": send("PATCH", f"{pk}/", lambda: {"priority": "high"}),
        "API: send one ticket": send("POST", "", ticket),
        "API: send 100 tickets": send(
            "POST", "bulk/", lambda: {"tickets": [ticket() for _ in range(100)]}
        ),
    }
