"""Times the commands that read every ticket or label, with their peak memory. Linux only.

python -m benchmarks.long_commands [--sizes 100000 1000000] [--postgresql] [--keep FOLDER]

The desks are those of benchmarks.web. `restore` fills a spare database, and the commands that write
run on that. `train` uses the real models, and finds each lesson's embedding stored, as it would.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.usage import Usage, usage_of
from benchmarks.web import apart, connected_to, desks, fill, place_for, set_up_django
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
    with desks(options) as (folder, server):
        for size in options.sizes:
            desk = place_for(size, folder, server)
            apart(fill, *desk, size)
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
    apart(embed_lessons, *spare)
    yield run(spare, "train")


@contextmanager
def spare_place(folder: Path, server: Postgres | None) -> Iterator[Place]:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        if not server:
            yield Path(name), ""
            return
        with connected_to(server) as database:
            database.execute("DROP DATABASE IF EXISTS spare")  # A killed run leaves it.
            database.execute("CREATE DATABASE spare")
            try:
                yield Path(name), server.url.removesuffix("postgres") + "spare"
            finally:
                database.execute("DROP DATABASE spare WITH (FORCE)")


def embed_lessons(folder: Path, url: str) -> None:
    set_up_django(str(folder), url)
    from benchmarks.desk import Desk  # Its models need Django to be set up.

    Desk().embed_lessons()


if __name__ == "__main__":
    main()
