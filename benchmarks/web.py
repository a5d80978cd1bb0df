"""Times intake, lists and pages over HTTP as a throwaway desk grows. No model runs.

python -m benchmarks.web [--sizes 10000 100000] [--repeats 20] [--database-url URL]
"""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import django
import httpx
from django.core.management import call_command

Headers = dict[str, str]

PART = {"HX-Request": "true"}
PAGES = {
    "Dashboard": "/",
    "All tickets": "/tickets/",
    "A department": "/tickets/?department=billing",
    "My tickets": "/tickets/?assignee=me",
    "Unassigned": "/tickets/?assignee=none",
    "Due soon": "/tickets/?due=soon",
    "Snoozed": "/tickets/?snoozed=true",
    "Resolved": "/tickets/?status=resolved",
    "Filter by an answer": "/tickets/?answer=frustration:2",
    "Filter by a tag": "/tickets/?tag=tag+5",
    "Search, a common word": "/tickets/?q=the",
    "Search, a rare word": "/tickets/?q=customer29999",
    "The menus": "/tickets/menus/",
    "A ticket": "/tickets/1/",
    "Its similar tickets": "/tickets/1/similar/",
    "Its suggestions": "/tickets/1/suggestions/",
    "Review": "/review/",
    "Spot checks": "/spot-checks/",
    "Quality": "/quality/",
    "Reports": "/reports/",
    "API: list": "/api/v1/tickets/",
    "API: list a department": "/api/v1/tickets/?department=billing&status=open",
    "API: search, a common word": "/api/v1/tickets/?q=the",
}
ADMIN_PAGES = {
    "Dashboard, for an admin": "/",
    "Criteria": "/criteria/",
    "Rules": "/criteria/rules/",
    "Versions": "/criteria/versions/",
    "Examples": "/examples/",
    "People": "/admin/accounts/user/",
}
TICKET = {"subject": "Charged twice", "body": "My card was charged twice for March. " * 20}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--database-url", default="", help="an empty database (default: SQLite)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        set_up_django(folder, options.database_url)
        timings = measure(sorted(options.sizes), options.repeats)
    print("| Median, in ms |", " | ".join(f"{n:,} tickets" for n in sorted(options.sizes)), "|")
    print("|---|" + "--:|" * len(options.sizes))
    for name, medians in timings.items():
        print(f"| {name} |", " | ".join(f"{median:.0f}" for median in medians), "|")


def set_up_django(folder: str, database_url: str) -> None:
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "triage.settings",
        "TRIAGE_DATA_DIR": folder,
        "TRIAGE_JUDGMENT_DEADLINE": "86400",
        "TRIAGE_URL": "",
        "DATABASE_URL": database_url,
        "REDIS_URL": "",
    }
    django.setup()
    call_command("migrate", verbosity=0)


def measure(sizes: list[int], repeats: int) -> dict[str, list[float]]:
    from benchmarks.desk import Desk  # Its models need Django to be set up.

    desk, timings = Desk(), defaultdict(list)
    with serving(desk.headers) as client:
        for size in sizes:
            desk.grow_to(size)
            for name, action in requests(client, desk.admin_headers).items():
                timings[name].append(median_milliseconds(action, repeats))
            name = "Worker: claim, store and route one ticket"
            timings[name].append(median_milliseconds(desk.judge_one, repeats))
            desk.drop_waiting()
    return timings


def requests(client: httpx.Client, as_admin: Headers) -> dict[str, Callable[[], object]]:
    def get(path: str, headers: Headers | None = None) -> Callable[[], object]:
        return lambda: client.get(path, headers=headers).raise_for_status()

    def post(path: str, body: Callable[[], object]) -> Callable[[], object]:
        return lambda: client.post(path, json=body()).raise_for_status()

    def ticket() -> dict[str, object]:
        return TICKET | {"external_id": uuid.uuid4().hex}

    def resolve_and_undo() -> None:
        headers = PART | {"HX-Current-URL": f"{client.base_url}/tickets/?ticket=1"}
        for path in ("/tickets/act/", "/tickets/undo/"):
            form = {"ticket": 1, "action": "status:resolved"}
            client.post(path, data=form, headers=headers).raise_for_status()

    return {
        **{name: get(path) for name, path in PAGES.items()},
        **{name: get(path, as_admin) for name, path in ADMIN_PAGES.items()},
        "Open a ticket beside the list": get("/tickets/?ticket=1", PART | {"HX-Boosted": "true"}),
        "Refresh the list": get("/tickets/", PART | {"HX-Target": "rows"}),
        "Resolve, then undo": resolve_and_undo,
        "Next ticket for me": post("/tickets/next/", dict),
        "API: send one ticket": post("/api/v1/tickets/", ticket),
        "API: send 1,000 tickets": post(
            "/api/v1/tickets/bulk/", lambda: {"tickets": [ticket() for _ in range(1000)]}
        ),
    }


@contextmanager
def serving(headers: Headers) -> Iterator[httpx.Client]:
    """The web server alone. A worker would compete with it for the processor."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The first connection arrives before gunicorn sets this, and would wait 40 ms a request.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bind, address = f"fd://{listener.fileno()}", f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [sys.executable, "-m", "gunicorn", "-c", "python:triage.gunicorn", "--bind", bind]
        options = ["--workers=1", "--log-level=warning"]
        with subprocess.Popen([*command, *options], pass_fds=[listener.fileno()]) as server:
            try:
                with httpx.Client(
                    base_url=address, headers=headers, timeout=120, follow_redirects=True
                ) as client:
                    yield client
            finally:
                server.terminate()


def median_milliseconds(action: Callable[[], object], repeats: int) -> float:
    action()  # Fills the caches.
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


if __name__ == "__main__":
    main()
