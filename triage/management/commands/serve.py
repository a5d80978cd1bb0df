import signal
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection
from waitress.server import create_server

from triage.accounts.setup import issue_setup_token
from triage.assist.knowledge.samples import add_sample_articles
from triage.intake.samples import add_samples
from triage.routing.queue.embedded import embedded_worker
from triage.web.wording import invitation_to_set_up

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrates, then runs the web server, a worker and the sweeper in one process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--demo",
            action="store_true",
            help="add sample tickets with four weeks of history, once",
        )

    def handle(self, *, host: str, port: int, demo: bool, **_: Any) -> None:
        server = _listen(host, port)
        _migrate()
        if demo and add_samples():
            add_sample_articles()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with embedded_worker():
            self._announce(settings.PUBLIC_URL or _address(host, server))
            connection.close()
            server.run()

    def _announce(self, address: str) -> None:
        self.stderr.write(f"Triage is running at {address}/", style_func=str)
        if token := issue_setup_token():
            self.stderr.write(invitation_to_set_up(address, token) + "\n", style_func=str)


def _migrate() -> None:
    try:
        call_command("migrate", verbosity=0)
    except OperationalError as error:
        raise CommandError(f"Cannot use the database: {error}") from None


def _listen(host: str, port: int) -> Any:
    if not settings.PUBLIC_URL:
        # Listening on every address means being called by names that we cannot know.
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS else _in_url(host))
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=settings.WEB_THREADS,
            connection_limit=500,
            # Above our own limit, so that a request which is a little too large gets our message.
            max_request_body_size=3 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from None


def _address(host: str, server: Any) -> str:
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    return f"http://{'127.0.0.1' if host in EVERY_ADDRESS else _in_url(host)}:{port}"


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
