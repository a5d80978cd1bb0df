from typing import Any

from django.core.management.base import CommandParser

from triage.management.base import DatabaseCommand
from triage.operations.erasure.requesters import Preview, erase_requester, preview_erasure
from triage.operations.erasure.scrubbing import scrub_step
from triage.operations.models import Erasure


class Command(DatabaseCommand):
    help = "Shows what is stored of one requester, and with --yes erases it for good."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("requester", help="a mail address, or a name as tickets show it")
        parser.add_argument("--yes", action="store_true", help="erase it")

    def handle(self, *, requester: str, yes: bool, **_: Any) -> None:
        preview = preview_erasure(requester)
        self._show(preview)
        if preview.is_empty:
            self.say("Nothing is stored of this requester.")
        elif yes:
            self._erase(requester)
        else:
            self.say("Nothing was erased. To erase this for good, add --yes.")

    def _show(self, preview: Preview) -> None:
        self.stdout.write(f"Tickets: {preview.tickets:,} ({preview.unfinished:,} unfinished)")
        self.stdout.write(f"Mails on them: {preview.mails:,}")
        self.stdout.write(f"Follow-ups on other people's tickets: {preview.follow_ups:,}")
        self.stdout.write(f"Views, examples and imports that name them: {preview.mentions:,}")
        if preview.unread_files:
            self.say("An import has yet to be loaded, and is not searched. Finish or discard it.")

    def _erase(self, requester: str) -> None:
        erasure = erase_requester(requester=requester, by="The command line")
        while scrub_step():
            pass
        erasure.refresh_from_db()
        self.say(f"Erased. This is erasure {erasure.pk}.")
        if erasure.stage != Erasure.Stage.DONE:
            self.say(f"{erasure.get_stage_display()}, which a running server sees to.")
