"""python -m benchmarks.faults --tickets 10000

Needs Linux, PostgreSQL and Redis. Prints what struck, and fails if a promise was broken.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults.run import FEWEST_TICKETS, FaultRun
from tests.support.production import Production


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.tickets < FEWEST_TICKETS:
        parser.error(f"Every fault needs tickets in flight. Post at least {FEWEST_TICKETS}.")
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Production(Path(folder)) as production:
        production.prepare(is_durable=True)
        run = FaultRun(production, tickets=options.tickets, seed=options.seed)
        run.post_through_faults()
        audit = run.audit()
        print(f"Seed {options.seed}, {time.monotonic() - started:.0f} s")
        show("Fault", dict(sorted(run.struck.items())))
        show("Outcome", audit.counts())
        if broken := audit.broken_promises():
            sys.exit("\n".join(broken))
    print("\nEvery promise was kept.")


def show(heading: str, counts: dict[str, int]) -> None:
    print(f"\n| {heading} | Count |\n|---|---|")
    for name, count in counts.items():
        print(f"| {name} | {count:,} |")


if __name__ == "__main__":
    main()
