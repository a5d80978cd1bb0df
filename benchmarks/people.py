"""The requests of benchmarks.web by which people come and go."""

from collections.abc import Callable

import httpx

from benchmarks.addresses import Actions
from benchmarks.administering import PASSWORD, page_of
from benchmarks.browsing import Prepared, Visitor, unique
from benchmarks.desk import AGENT
from triage.accounts.links import invite, issue_password_link
from triage.accounts.models import Invitation, Role, User
from triage.accounts.setup import issue_setup_token
from triage.tickets.choices import UNFINISHED
from triage.tickets.models import Ticket

HELD = 50


def people(client: httpx.Client) -> Actions:
    """Time these last. They use up the desk's agents, and then its admins."""
    return _leaving(client) | _signing_in(client)


def _leaving(client: httpx.Client) -> Actions:
    admin = Visitor(client, User.objects.get(username="admin"))
    next_agent = list(User.objects.filter(username__startswith=AGENT).order_by("pk")).pop

    def holding_a_few() -> User:
        theirs = Ticket.objects.filter(assignee=(agent := next_agent()), status__in=UNFINISHED)
        others = theirs.most_urgent_first().values("pk")[HELD:]
        Ticket.objects.filter(pk__in=others).update(assignee=None, is_counted=False)
        return agent

    def going_away(who: Callable[[], User]) -> Prepared:
        return Prepared(
            lambda: Visitor(client, who()), lambda agent: agent.post("/away/", {"away": "yes"})
        )

    def deactivate(agent: User) -> None:
        admin.get(page_of(User, "leaving", agent.pk))
        admin.post(page_of(User, "deactivate", agent.pk))

    return {
        f"Go away, holding {HELD} tickets": going_away(holding_a_few),
        "Go away, holding an agent's share of the desk": going_away(next_agent),
        f"Admin: deactivate someone who holds {HELD}": Prepared(holding_a_few, deactivate),
        "Admin: reactivate someone": Prepared(
            lambda: User.objects.create_user(unique(), is_active=False),
            lambda user: admin.post(page_of(User, "reactivate", user.pk)),
        ),
    }


def _signing_in(client: httpx.Client) -> Actions:
    user, admin = User.objects.create_user(unique(), PASSWORD), User.objects.get(username="admin")
    chosen = {"password1": PASSWORD, "password2": PASSWORD}
    changed = {f"new_{name}": value for name, value in chosen.items()}

    def fresh() -> User:
        return User.objects.get(pk=user.pk)

    def signed_in() -> Visitor:
        return Visitor(client, fresh())

    def without_admin() -> str | None:
        User.objects.filter(role=Role.ADMIN).update(is_active=False)
        return issue_setup_token()

    def follow(page: str, form: Callable[[], object]) -> Callable[[str], object]:
        return lambda token: Visitor(client).post(f"/{page}/{token}/", form())

    def newcomer() -> object:
        return chosen | {"username": unique()}

    return {
        "Sign in": lambda: Visitor(client).post(
            "/sign-in/", {"username": user.username, "password": PASSWORD}
        ),
        "Sign out": Prepared(signed_in, lambda visitor: visitor.post("/sign-out/")),
        "Change a password": Prepared(
            signed_in, lambda them: them.post("/password/", changed | {"old_password": PASSWORD})
        ),
        "Reset a password": Prepared(
            lambda: issue_password_link(user=fresh(), by=admin), follow("reset", lambda: changed)
        ),
        "Join by invitation": Prepared(
            lambda: invite(invitation=Invitation(), by=admin), follow("join", newcomer)
        ),
        "Set up the first admin": Prepared(without_admin, follow("setup", newcomer)),
    }
