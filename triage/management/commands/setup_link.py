from typing import Any

from django.conf import settings

from triage.accounts.setup import issue_setup_token
from triage.management.base import DatabaseCommand
from triage.web.wording import invitation_to_set_up


class Command(DatabaseCommand):
    help = "Prints a one-time link that creates the first admin, if there is none."

    def handle(self, **_: Any) -> None:
        if token := issue_setup_token():
            address = settings.PUBLIC_URL or "http://127.0.0.1:8000"
            self.stdout.write(invitation_to_set_up(address, token))
        else:
            self.say("An admin exists, so there is no set-up link.")
