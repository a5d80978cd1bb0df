"""Checks replies with the starter reply criteria, on the local backend.

    python -m benchmarks.reply_checks [tuning|test]

The replies are model-written and model-labelled. Tune on `tuning` alone.
"""

import argparse
import csv
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.web import set_up_django

Row = dict[str, str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", choices=["tuning", "test"], default="test")
    table = Path(__file__).with_name("data") / f"replies_{parser.parse_args().split}.csv"
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with tempfile.TemporaryDirectory() as folder:
        set_up_django(folder, "")
        passes, seconds = zip(*map(check, rows), strict=True)
    print("| Check | Right | Always passing | Bad replies caught | Good replies flagged |")
    print("|---|--:|--:|--:|--:|")
    for key in passes[0]:
        report(key, [(row[key] == "true", got[key]) for row, got in zip(rows, passes, strict=True)])
    whole = sum(
        all((row[key] == "true") == got[key] for key in got)
        for row, got in zip(rows, passes, strict=True)
    )
    print(f"\nEvery check is right on {whole} of {len(rows)} replies.")
    print(f"CPU time: {seconds[0]:.1f} s at first, then a median of {median(seconds[1:]):.3f} s.")


def check(row: Row) -> tuple[dict[str, bool], float]:
    # Their models need Django to be set up.
    from triage.assist.checks.checking import check_reply
    from triage.assist.checks.starters import starter_criteria
    from triage.backends import get_local_backend
    from triage.tickets.models import Ticket

    get_local_backend().prepare()
    keys = {criterion.name: key for key, criterion in starter_criteria().items()}
    started = time.process_time()
    verdict = check_reply(ticket=Ticket(body=row["ticket"]), text=row["reply"])
    passes = {keys[each.criterion.name]: each not in verdict.failures for each in verdict.findings}
    return passes, time.process_time() - started


def report(key: str, pairs: list[tuple[bool, bool]]) -> None:
    """Each pair says whether a reply is good, and whether it passed."""
    good = [passed for is_good, passed in pairs if is_good]
    bad = [passed for is_good, passed in pairs if not is_good]
    right = good.count(True) + bad.count(False)
    print(
        f"| {key} | {right / len(pairs):.1%} | {len(good) / len(pairs):.1%} "
        f"| {bad.count(False)} of {len(bad)} | {good.count(False)} of {len(good)} |"
    )


if __name__ == "__main__":
    main()
