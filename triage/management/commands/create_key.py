from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import transaction

from triage.accounts.keys import issue_key
from triage.accounts.models import ApiKey, Role
from triage.criteria.models import Department
from triage.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Prints a new API key. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--department", action="append", default=[], metavar="KEY")
        parser.add_argument("--review", action="store_true", help="let an agent key review")

    @transaction.atomic
    def handle(self, *, name: str, role: str, department: list[str], review: bool, **_: Any) -> str:
        known = {each.key: each for each in Department.objects.open()}
        if unknown := set(department) - known.keys():
            raise CommandError(f"No department {min(unknown)!r}. Use one of: {', '.join(known)}.")
        key = ApiKey(name=name.strip(), role=role, can_review=review)
        try:
            secret = issue_key(key)
        except ValidationError:
            raise CommandError("A key's name needs 1 to 100 characters.") from None
        key.departments.set(known[each] for each in department)
        return secret
