"""Times the commands that read every ticket or label, with their peak memory. Linux only.

python -m benchmarks.long_commands [--sizes 100000 1000000] [--postgresql] [--keep FOLDER]

The desks are those of benchmarks.web. `restore` fills a spare database, and the commands that write
run on that. `train` uses the real models, and finds each lesson's embedding stored, as it would.
"""

import argparse
import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg

from benchmarks.usage import Usage, usage_of
from benchmarks.web import place_for, postgresql, set_up_django
from tests.support.postgres import Postgres

# A data folder, and a database's address.
Place = tuple[Path, str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    add("--postgresql", action="store_true", help="start one, instead of using SQLite")
    add("--keep", type=Path, metavar="FOLDER", help="keep the desks there, for the next run")
    options = parser.parse_args()
    print("| Command | Tickets | Time | Peak memory |\n|---|--:|--:|--:|")
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)  # Under root, PostgreSQL runs as another user.
        server = options.postgresql and stack.enter_context(postgresql(folder.resolve()))
        for size in options.sizes:
            in_own_process(grow, desk := place_for(size, folder, server), size)
            with spare_place(folder, server) as spare:
                for name, (seconds, _, megabytes) in measure(desk, spare):
                    row = f"| `{name}` | {size:,} | {seconds:.0f} s | {megabytes:.0f} MB |"
                    print(row, flush=True)


def measure(desk: Place, spare: Place) -> Iterator[tuple[str, Usage]]:
    printed, backup = spare[0] / "printed", spare[0] / "backup"

    def run(place: Place, name: str, *arguments: str | Path) -> tuple[str, Usage]:
        environment = {"TRIAGE_DATA_DIR": str(place[0]), "DATABASE_URL": place[1], "REDIS_URL": ""}
        with printed.open("w") as output:
            return name, usage_of(name, *arguments, environment=environment, output=output)

    yield run(desk, "export_tickets")
    yield run(desk, "backup", backup)
    yield run(spare, "restore", backup)
    yield run(spare, "rebuild_reports", "--forget-erased")
    in_own_process(embed_lessons, spare)
    yield run(spare, "train")


@contextmanager
def spare_place(folder: Path, server: Postgres | None) -> Iterator[Place]:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        if not server:
            yield Path(name), ""
            return
        with psycopg.connect(
            host=str(server.folder), user="triage", dbname="postgres", autocommit=True
        ) as database:
            database.execute("DROP DATABASE IF EXISTS spare")  # A killed run leaves it.
            database.execute("CREATE DATABASE spare")
            try:
                yield Path(name), server.url.removesuffix("postgres") + "spare"
            finally:
                database.execute("DROP DATABASE spare WITH (FORCE)")


def in_own_process(function: Callable[..., None], place: Place, *arguments: object) -> None:
    """Django takes its settings once. Also, a command's peak memory would include this one's."""
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawning, set_up_django, (str(place[0]), place[1])) as pool:
        pool.submit(function, *arguments).result()


def grow(size: int) -> None:
    from benchmarks.desk import Desk  # Its models need Django to be set up.

    Desk().grow_to(size)


def embed_lessons() -> None:
    from benchmarks.desk import Desk

    Desk().embed_lessons()


if __name__ == "__main__":
    main()
