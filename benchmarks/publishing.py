"""The requests of benchmarks.web that edit, replay and publish the criteria, or import by them."""

import httpx
from django.test import override_settings

from benchmarks.addresses import TICKET, Actions
from benchmarks.browsing import Prepared, Visitor, unique
from benchmarks.desk import Desk
from triage.accounts.models import User
from triage.criteria.definition import Criteria
from triage.criteria.drafts import discard_draft, load_draft, save_draft
from triage.criteria.files import write_criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.examples import add_example
from triage.replay.models import Replay
from triage.replay.running import run_next_replay
from triage.replay.starting import start_replay
from triage.routing.publishing import publish
from triage.routing.tasks import sweep

PUBLISH = "/criteria/publish/"


def publishing(client: httpx.Client, desk: Desk) -> Actions:
    user = User.objects.get(username="admin")
    admin = Visitor(client, user)
    actions = _editing(admin, user) | _replaying(admin, user) | _importing(admin)
    actions |= _publishing(admin, user)
    return {f"Admin: {name}": action for name, action in actions.items()} | {
        "API: publish criteria": Prepared(
            lambda: {"version": _latest(), **write_criteria(_stricter(user))},
            lambda body: client.post(
                "/api/v1/criteria/", json=body, headers=desk.admin_headers
            ).raise_for_status(),
        )
    }


def _latest() -> int:
    return CriteriaVersion.objects.latest().number


def _stricter(user: User) -> Criteria:
    """A draft that rewords nothing, and so is replayed on stored judgments."""
    discard_draft(owner=user)
    draft = load_draft(user)
    draft.department.threshold = round(draft.department.threshold + 0.01, 2)
    save_draft(owner=user, criteria=draft)
    return draft


def _editing(admin: Visitor, user: User) -> Actions:
    def example() -> int:
        return add_example(text=unique(), criterion="department", option="billing").pk

    return {
        "edit the criteria": lambda: admin.post("/criteria/", {"threshold:department": 70}),
        "add a rule": lambda: admin.post("/criteria/rules/", {"action": "add", "new-rule": "VIP"}),
        "discard a draft": Prepared(
            lambda: _stricter(user), lambda _: admin.post("/criteria/discard/")
        ),
        "pick a starter pack": lambda: admin.post("/welcome/pack/", {"pack": "software"}),
        "add an example": lambda: admin.post("/examples/", {"text": unique()}),
        "remove an example": Prepared(
            example, lambda pk: admin.post("/examples/remove/", {"example": pk})
        ),
        "remove the starter examples": lambda: admin.post("/examples/remove-starters/"),
    }


def _replaying(admin: Visitor, user: User) -> Actions:
    @override_settings(BACKEND="systemone")
    def replay() -> None:
        if not Replay.objects.filter(state=Replay.State.DONE).exists():
            start_replay(owner=user, draft=_stricter(user), size=200)
            run_next_replay()

    return {
        "the publish page": Prepared(lambda: _stricter(user), lambda _: admin.get(PUBLISH)),
        "start a replay": Prepared(
            lambda: _stricter(user), lambda _: admin.post("/criteria/replay/start/", {"size": 500})
        ),
        "a replay's results": Prepared(replay, lambda _: admin.get(PUBLISH)),
        "a replay's tickets": Prepared(
            replay, lambda _: admin.get("/criteria/replay/tickets/?from=normal&to=normal")
        ),
    }


def _importing(admin: Visitor) -> Actions:
    def upload() -> str:
        rows = "".join(f"{unique()},{TICKET['body']}\n" for _ in range(100))
        files = {"file": ("tickets.csv", f"subject,body\n{rows}".encode())}
        return admin.post("/import/", files=files).url.path

    return {
        "start an import": Prepared(upload, lambda page: admin.post(f"{page}plan/", {"start": 1}))
    }


def _publishing(admin: Visitor, user: User) -> Actions:
    first = CriteriaVersion.objects.latest()
    without_sales = first.criteria.model_copy(deep=True)
    without_sales.department.options.remove(without_sales.department.option("sales"))

    def press(**form: object) -> None:
        admin.post(PUBLISH, {"after": _latest(), **form})

    def draft_retirement() -> None:
        publish(criteria=first.criteria, after=_latest(), moves={})
        save_draft(owner=user, criteria=without_sales)

    def retire() -> None:
        publish(criteria=without_sales, after=_latest(), moves={})

    def roll_back(_: object) -> None:
        admin.post("/criteria/versions/roll-back/", {"version": first.number, "replace": 1})
        press()

    return {
        "publish, with a rejudge": Prepared(lambda: _stricter(user), lambda _: press(rejudge=1)),
        "retire a department": Prepared(
            draft_retirement, lambda _: press(**{"heir:sales": "billing"})
        ),
        "one sweep of a retired department": Prepared(retire, lambda _: sweep()),
        "roll back, which revives it": Prepared(retire, roll_back),
    }
