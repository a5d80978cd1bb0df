"""Times every page, endpoint, chore and quick command on a desk of each size.

python -m benchmarks.web [--sizes 100000 1000000] [--postgresql] [--keep FOLDER]
"""

import argparse
import math
import multiprocessing
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import django
import httpx
import psycopg
from django.core.management import call_command
from django.db import connection

from tests.support.postgres import Postgres

if TYPE_CHECKING:
    from benchmarks.browsing import Prepared

# For the requests that change settings. Many hash a password or move tickets.
FEW_REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    add("--repeats", type=int, default=5)
    add("--postgresql", action="store_true", help="start one, instead of using SQLite")
    add("--keep", type=Path, metavar="FOLDER", help="keep the desks there, for the next run")
    add("--only", default="", metavar="PATTERN", help="only the rows whose names match")
    options = parser.parse_args()
    sizes = sorted(options.sizes)
    with desks(options) as (folder, server):
        columns = []
        for size in sizes:
            apart(fill, *place_for(size, folder, server), size)
            with copy_of(size, folder, server) as place:
                columns.append(apart(measure, *place, options))
    print("| Median, in ms |", " | ".join(f"{size:,} tickets" for size in sizes), "| Ratio |")
    print("|---|" + "--:|" * (len(sizes) + 1))
    for name in columns[0]:
        row = [column[name] for column in columns]
        print(f"| {name} |", " | ".join(f"{ms:,.0f}" for ms in row), f"| {row[-1] / row[0]:.1f} |")


@contextmanager
def desks(options: argparse.Namespace) -> Iterator[tuple[Path, Postgres | None]]:
    """The folder that holds them, and their server if they have one."""
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)  # Under root, PostgreSQL runs as another user.
        server = stack.enter_context(postgresql(folder.resolve())) if options.postgresql else None
        yield folder, server


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """Django takes its settings once, so each desk needs a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


@contextmanager
def postgresql(folder: Path) -> Iterator[Postgres]:
    server = Postgres(folder / "postgresql", is_durable=False)
    if not server.folder.exists():
        server.create()
    server.start()
    try:
        yield server
    finally:
        server.stop("fast")


def place_for(size: int, folder: Path, server: Postgres | None) -> tuple[Path, str]:
    """The data folder and the database address of the desk of that size."""
    if not server:
        return folder / f"sqlite-{size}", ""
    name = f"desk_{size}"
    with connected_to(server) as database:
        if not database.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            database.execute(f"CREATE DATABASE {name}")
    return folder / f"postgresql-{size}", server.url.removesuffix("postgres") + name


def connected_to(server: Postgres) -> psycopg.Connection:
    host = str(server.folder)
    return psycopg.connect(dbname="postgres", host=host, user="triage", autocommit=True)


@contextmanager
def copy_of(size: int, folder: Path, server: Postgres | None) -> Iterator[tuple[Path, str]]:
    """Requests publish, erase and deactivate, so they are given a desk that is thrown away."""
    data, url = place_for(size, folder, server)
    with ExitStack() as stack:
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        shutil.copytree(data, copy, dirs_exist_ok=True)
        if server:
            database, name = stack.enter_context(connected_to(server)), f"desk_{size}"
            drop = f"DROP DATABASE IF EXISTS {name}_copy (FORCE)"
            database.execute(drop)
            database.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name} STRATEGY FILE_COPY")
            stack.callback(database.execute, drop)
        os.sync()  # Or the copy would still be being written during the timings.
        yield copy, url and f"{url}_copy"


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


def fill(folder: Path, url: str, size: int) -> None:
    set_up_django(str(folder), url)
    from benchmarks.desk import Desk  # Its models need Django to be set up.

    Desk().grow_to(size)
    connection.close()  # SQLite then folds its log into the one file.


def measure(folder: Path, url: str, options: argparse.Namespace) -> dict[str, float]:
    set_up_django(str(folder), url)
    # Their models need Django to be set up.
    from benchmarks import addresses, asking, commands
    from benchmarks.administering import administering
    from benchmarks.desk import Desk
    from benchmarks.people import people
    from benchmarks.publishing import publishing
    from benchmarks.staged import staged

    desk, timings = Desk(), {}

    def time_each(actions: addresses.Actions, repeats: int = options.repeats) -> None:
        for name, action in actions.items():
            if not re.search(options.only, name):
                continue
            try:
                timings[name] = median_milliseconds(action, min(repeats, options.repeats))
            except (httpx.HTTPError, subprocess.CalledProcessError) as error:
                print(f"{name} failed: {error}", file=sys.stderr)
                timings[name] = math.nan

    with tempfile.TemporaryDirectory() as scratch:
        time_each(commands.chores())
        with serving(desk.headers) as client:
            time_each(addresses.reads(client, desk))
            time_each(addresses.writes(client, desk))
            with staged(client, desk) as actions:
                time_each(actions)
        time_each({"Worker: claim, store and route one ticket": desk.judge_one})
        time_each(commands.quick_commands(Path(scratch)), repeats=1)
        with asking.scripted_backend(), serving(desk.headers) as client:
            time_each(asking.asking(client, desk), FEW_REPEATS)
            time_each(asking.evaluating(Path(scratch)), repeats=1)
            time_each(publishing(client, desk), FEW_REPEATS)
            with administering(client, desk) as actions:
                time_each(actions, FEW_REPEATS)
            time_each(people(client), FEW_REPEATS)
    return timings


@contextmanager
def serving(headers: dict[str, str]) -> Iterator[httpx.Client]:
    """The web server alone. A worker would compete with it for the processor."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The first connection arrives before gunicorn sets this, and would wait 40 ms a request.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bind, address = f"fd://{listener.fileno()}", f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [sys.executable, "-m", "gunicorn", "-c", "python:triage.gunicorn", "--bind", bind]
        options = ["--workers=1", "--log-level=warning"]
        with subprocess.Popen([*command, *options], pass_fds=[listener.fileno()]) as server:
            try:
                with httpx.Client(base_url=address, headers=headers, timeout=120) as client:
                    yield client
            finally:
                server.terminate()


def median_milliseconds(action: "Callable[[], object] | Prepared", repeats: int) -> float:
    if repeats > 1:
        _seconds(action)  # Fills the caches.
    return 1000 * statistics.median(_seconds(action) for _ in range(repeats))


def _seconds(action: "Callable[[], object] | Prepared") -> float:
    act = action if callable(action) else partial(action.act, action.prepare())
    started = time.perf_counter()
    act()
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
