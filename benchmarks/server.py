"""Sends the held-out tickets through a new embedded server, one at a time. Linux only.

python -m benchmarks.server

Reports where they went, the time from posting to routing, and the server's memory.
"""

import csv
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.support.installation import FIRST_FIT_SECONDS, Installation, eventually

TICKETS = Path(__file__).parent / "data" / "starter_test.csv"
# A question with no labels makes the server load the entailment model as well.
UNTAUGHT = {"state": "Hello", "questions": {"it": {"type": "noul", "instructions": "Is it late?"}}}


def main() -> None:
    with TICKETS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    outcomes: Counter[str] = Counter()
    seconds = []
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        started = time.perf_counter()
        server, client = installation.serve()
        eventually(lambda: client.get("/readyz").is_success, seconds=FIRST_FIT_SECONDS)
        print(f"Ready after {time.perf_counter() - started:.0f} s")
        for row in rows:
            started = time.perf_counter()
            ticket = {"subject": row["subject"], "body": row["body"]}
            routed = client.post("/api/v1/tickets/?wait=10", json=ticket).json()
            seconds.append(time.perf_counter() - started)
            outcomes[outcome(row, routed)] += 1
        client.post("/v1/systemone", json=UNTAUGHT).raise_for_status()
        status = Path(f"/proc/{server.popen.pid}/status").read_text()
    for name, count in sorted(outcomes.items()):
        print(f"{name}: {count}")
    print(f"Posted to routed, median: {1000 * statistics.median(seconds):.0f} ms")
    for name, kibibytes in re.findall(r"(VmHWM|VmRSS):\s+(\d+)", status):
        print(f"{name}: {int(kibibytes) * 1024 / 1e6:.0f} MB")


def outcome(row: dict[str, str], ticket: dict[str, str]) -> str:
    kind = "off-topic" if row["department"] == "none" else "genuine"
    kind = "spam" if row["is_spam"] == "true" else kind
    if ticket["status"] == "spam":
        return f"{kind} to spam"
    if ticket["routing"] != "auto":
        return f"{kind} to {ticket['routing']}"
    is_right = ticket["department"] == row["department"]
    return f"{kind} to {'its' if is_right else 'a wrong'} department"


if __name__ == "__main__":
    main()
