"""There is no default password. The first admin comes from a link printed at start."""

from django.db import transaction

from triage.accounts.models import Role, SetupLink, User
from triage.accounts.tokens import digest_of, new_token
from triage.errors import Conflict


def needs_admin() -> bool:
    return not User.objects.filter(role=Role.ADMIN, is_active=True).exists()


@transaction.atomic
def issue_setup_token() -> str | None:
    """Replaces any earlier link. There is none once an admin exists."""
    SetupLink.objects.all().delete()
    if not needs_admin():
        return None
    token = new_token()
    SetupLink.objects.create(digest=digest_of(token))
    return token


def is_setup_token(token: str) -> bool:
    return SetupLink.objects.filter(digest=digest_of(token)).exists() and needs_admin()


@transaction.atomic
def create_first_admin(*, token: str, username: str, password: str) -> User:
    spent, _ = SetupLink.objects.filter(digest=digest_of(token)).delete()
    if not spent:
        raise Conflict("This link has been used. Sign in instead.")
    return User.objects.create_superuser(username, password)
