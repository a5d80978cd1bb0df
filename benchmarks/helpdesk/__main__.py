"""Times Triage and django-helpdesk on one throwaway PostgreSQL, with the same tickets.

python -m benchmarks.helpdesk [--size 100000] [--repeats 15] [--peer-python PATH]

Creating is timed without judging: no worker runs. A page is timed until its tickets have arrived,
without static files. For django-helpdesk's lists that includes a second request. Ours load their
menus, similar tickets and suggested replies afterwards, and those are not counted.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import django
import httpx
from django.conf import settings

from tests.support.installation import eventually, free_port
from tests.support.production import Production


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument(
        "--peer-python",
        type=Path,
        help="one with django-helpdesk, gunicorn and psycopg (default: installs them from PyPI)",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Production(Path(folder)) as production:
        production.environment["TRIAGE_JUDGMENT_DEADLINE"] = "86400"
        production.prepare(is_durable=True)
        os.environ |= production.environment
        django.setup()
        compare(production, options)


def compare(production: Production, options: argparse.Namespace) -> None:
    # Their models need Django to be set up.
    from benchmarks.desk import Desk
    from benchmarks.helpdesk.installing import Helpdesk, install
    from benchmarks.helpdesk.measuring import CLIENTS, Race
    from benchmarks.helpdesk.sides import Ours, Theirs
    from triage.learning.drawing import set_daily_budget

    python = options.peer_python or install(production.folder / "venv")
    desk = Desk()
    helpdesk = Helpdesk(python.absolute())
    desk.grow_to(options.size)
    set_daily_budget(checks=settings.SPOT_CHECKS_A_DAY)  # Drawing them is part of creating.
    helpdesk.copy_desk()

    address = serve(production, sys.executable, "triage.wsgi")
    ours = Ours(address, cookie=desk.headers["Cookie"], authorization=desk.headers["Authorization"])
    production.environment = helpdesk.environment
    application = "django.core.wsgi:get_wsgi_application()"
    theirs = Theirs(serve(production, helpdesk.python, application), helpdesk)

    print(f"{options.size:,} tickets. Medians. {CLIENTS} clients create, and nothing is judged.\n")
    print(f"| | django-helpdesk {helpdesk.version} | Triage | Times as fast | Target |")
    print("|---|--:|--:|--:|---|")
    for result in Race(theirs, ours, repeats=options.repeats).results():
        print(result, flush=True)


def serve(production: Production, python: str | Path, application: str) -> str:
    """Both get our production numbers of processes and threads. Gives the address."""
    from triage.gunicorn import threads, workers

    bind = f"127.0.0.1:{free_port()}"
    flags = [f"--bind={bind}", f"--workers={workers}", f"--threads={threads}", "--keep-alive=600"]
    production.start(python, "-m", "gunicorn", *flags, "--log-level=warning", application)
    eventually(lambda: httpx.get(f"http://{bind}/admin/login/", trust_env=False))
    return f"http://{bind}"


if __name__ == "__main__":
    main()
