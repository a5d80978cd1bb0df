"""Times `import_tickets --history` on a new database, and notes its peak memory. Linux only.

python -m benchmarks.importing [--rows 10000 100000] [--format csv|xlsx|jsonl]

The rows are the model-written tickets of data/, numbered so that no two are the same. The time is
the whole command's, from starting Python to its last commit. DATABASE_URL, if set, must name a
database that you can spare.
"""

import argparse
import csv
import json
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, cycle
from pathlib import Path

from openpyxl import Workbook

from benchmarks.usage import usage_of

TICKETS = Path(__file__).parent / "data" / "starter_tuning.csv"
HEADER = ["Id", "Subject", "Description", "Requester", "Group", "Status", "Created at", "Via"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--format", choices=["csv", "xlsx", "jsonl"], default="csv")
    options = parser.parse_args()
    print("| Rows | File | Time | CPU time | Rows a second | Peak memory |\n" + "|--:" * 6 + "|")
    for count in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"history.{options.format}"
            write(path, rows(count))
            environment = {"TRIAGE_DATA_DIR": folder}
            usage_of("migrate", "-v0", environment=environment)
            seconds, cpu_seconds, megabytes = usage_of(
                "import_tickets", path, "--history", f"--source={count}", environment=environment
            )
            print(
                f"| {count:,} | {path.stat().st_size / 1e6:.0f} MB | {seconds:.1f} s "
                f"| {cpu_seconds:.1f} s | {count / seconds:,.0f} | {megabytes:.0f} MB |"
            )


def rows(count: int) -> Iterator[list[str]]:
    with TICKETS.open(encoding="utf-8", newline="") as file:
        tickets = list(csv.DictReader(file))
    for number, ticket in zip(range(count), cycle(tickets)):
        yield [
            str(number),
            ticket["subject"],
            f"{ticket['body']} Order {number} of {count}.",
            f"customer{number % 5000}@example.com",
            ticket["department"],
            "Closed",
            f"{date(2024, 1, 1) + timedelta(days=number * 700 // count)} 09:10",
            "Mail",
        ]


def write(path: Path, rows: Iterator[list[str]]) -> None:
    if path.suffix == ".xlsx":
        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in chain([HEADER], rows):
            sheet.append(row)
        workbook.save(path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(chain([HEADER], rows))
        else:
            file.writelines(f"{json.dumps(dict(zip(HEADER, row, strict=True)))}\n" for row in rows)


if __name__ == "__main__":
    main()
