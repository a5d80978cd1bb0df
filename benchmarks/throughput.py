"""Times tickets from POST to routed, and the rate of judging, on the production form. Linux only.

python -m benchmarks.throughput [--data FOLDER] [--seconds 10] [--backlog 100000] [--only PART]

Short texts are benchmarks/data/starter_tuning.csv. The data folder adds sentences and mails.
The client, the scripted service, PostgreSQL and Redis share the cores with what is measured.
"""

import argparse
import csv
import io
import itertools
import os
import random
import statistics
import tempfile
import time
from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

import psycopg

from tests.support.installation import FIRST_FIT_SECONDS, eventually
from tests.support.production import Production
from tests.support.service import Service, running_service

SHORT_TICKETS = Path(__file__).parent / "data" / "starter_tuning.csv"
HOSTED_SECONDS = 0.3
HOSTED_LIMIT = 1200
QUEUED = 12
LIVE_JOBS = "SELECT count(*) FROM routing_job WHERE is_live"
# Fields of /proc/PID/stat, after the name.
PARENT, TIMES, THREADS = 1, slice(11, 15), 17
# The way in of an import, without the reading of a file.
IMPORT = """
from triage.intake.accepting import accept_tickets
from triage.intake.submission import Submission
import csv, itertools
with open({path!r}, encoding="utf-8", newline="") as file:
    rows = itertools.cycle(list(csv.DictReader(file)))
for start in range(0, {count}, 1000):
    some = itertools.islice(rows, min(1000, {count} - start))
    batch = [Submission(subject=row["subject"], body=row["body"]) for row in some]
    accept_tickets(submissions=batch, source="benchmark", is_live=False)
"""

Texts = list[dict[str, str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="for each measurement")
    parser.add_argument("--backlog", type=int, default=100_000)
    parser.add_argument("--only", choices=["local", "hosted"])
    options = parser.parse_args()
    texts = {"short": read(SHORT_TICKETS)}
    if options.data:
        texts["one sentence"] = read(options.data / "banking77" / "train.csv")
        texts["mail"] = read(options.data / "emails" / "tickets.csv")
    with running_desk(options.seconds) as desk:
        print("| Case | Result |\n|---|---|")
        if options.only != "hosted":
            measure_local(desk, texts)
        desk.stop_workers()
        desk.import_backlog(options.backlog)
        if options.only != "hosted":
            desk.run_workers(1)
            row(f"Local, live ticket, {options.backlog:,} imported", desk.latency(texts["short"]))
            desk.stop_workers()
        if options.only != "local":
            measure_hosted(desk, texts["short"], options.backlog)


def measure_local(desk: "Desk", texts: dict[str, Texts]) -> None:
    desk.run_workers(1)
    for name, tickets in texts.items():
        row(f"Local, {name}, one at a time", desk.latency(tickets))
    for workers in (1, 2):
        desk.run_workers(workers)
        for name, tickets in texts.items():
            row(f"Local, {name}, sustained, workers: {workers}", desk.sustained(tickets))
    row("Stored for each judged ticket", desk.bytes_per_ticket())


def measure_hosted(desk: "Desk", tickets: Texts, backlog: int) -> None:
    with running_service(SlowService) as service:
        desk.production.judge_with(service)
        for limit in (HOSTED_LIMIT, 0):
            desk.production.environment["TRIAGE_BACKEND_RATE_LIMIT"] = str(limit)
            case = f"Hosted, {limit:,} a minute" if limit else "Hosted, no limit"
            for workers in (1, 2, 4):
                desk.run_workers(workers)
                service.requests.clear()
                rate = desk.draining()
                row(f"{case}, workers: {workers}", f"{rate}; {service.peak(desk.seconds / 2)}")
                if workers == 1:
                    row(f"{case}, live ticket, {backlog:,} imported", desk.latency(tickets))
            desk.stop_workers()


class SlowService(Service):
    def reply_to(self, request):
        time.sleep(HOSTED_SECONDS)
        return super().reply_to(request)

    def peak(self, seconds: float) -> str:
        times = sorted(request.at for request in self.requests)
        most = max(bisect_left(times, at + seconds) - index for index, at in enumerate(times))
        return f"the service's busiest {seconds:g} s had {most} calls"


class Desk:
    def __init__(self, production: Production, seconds: float) -> None:
        self.production, self.seconds = production, seconds
        self.client = production.serve(workers=0)

    def run_workers(self, count: int) -> None:
        """Returns once each has had work, and so has loaded what it needs."""
        while len(self.production.workers) < count:
            self.production.add_worker()
        eventually(
            lambda: all(map(_is_judging, self.production.workers)), seconds=FIRST_FIT_SECONDS
        )
        eventually(lambda: self.client.send_ticket(wait=10)["judgment"], seconds=FIRST_FIT_SECONDS)
        if count > 1 and "TRIAGE_BACKEND" not in self.production.environment:
            self._post_for(self.seconds, read(SHORT_TICKETS))

    def stop_workers(self) -> None:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda worker: worker.stop(), self.production.workers))
        self.production.workers.clear()

    def import_backlog(self, count: int) -> None:
        code = IMPORT.format(path=str(SHORT_TICKETS.resolve()), count=count)
        importer = self.production.start(*self.production.triage, "shell", "-c", code)
        assert importer.popen.wait() == 0, importer.log.read_text()
        self.production.sql("ANALYZE")

    def latency(self, tickets: Texts) -> str:
        times, ends = [], time.monotonic() + self.seconds
        for ticket in itertools.cycle(tickets):
            started = time.monotonic()
            if started > ends and len(times) > 1:
                break
            self._route(ticket)
            times.append(1000 * (time.monotonic() - started))
        high = statistics.quantiles(times, n=20, method="inclusive")[-1]
        return (
            f"median {statistics.median(times):.0f} ms, 95th percentile {high:.0f} ms, "
            f"slowest {max(times):.0f} ms of {len(times)}"
        )

    def sustained(self, tickets: Texts) -> str:
        """Tickets are posted singly, and counted once routed."""
        before, started = self._cpu(), time.monotonic()
        count = self._post_for(self.seconds, tickets)
        return self._rate(count, before, started)

    def draining(self) -> str:
        judged, before, started = self._judged(), self._cpu(), time.monotonic()
        time.sleep(self.seconds)
        return self._rate(self._judged() - judged, before, started)

    def bytes_per_ticket(self) -> str:
        """Of the tables that grow with tickets, with their indexes and after compacting."""
        tables = self.production.sql(
            "SELECT relname FROM pg_stat_user_tables WHERE relname ~ '^(tickets|similarity)_'"
        )
        sizes = {}
        for (table,) in tables:
            self.production.sql(f'VACUUM FULL "{table}"')
            [(size,)] = self.production.sql("SELECT pg_total_relation_size(%s)", table)
            sizes[table] = size // self._judged()
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:6]
        parts = ", ".join(f"{table} {sizes[table]:,}" for table in largest)
        return f"{sum(sizes.values()):,} bytes, over {self._judged():,} tickets ({parts})"

    def _route(self, ticket: dict[str, str]) -> None:
        sent = self.client.send_ticket(wait=10, **ticket)
        if not sent["judgment"]:
            self.client.once_judged(sent)

    def _post_for(self, seconds: float, tickets: Texts) -> int:
        """Keeps the workers fed with a short queue, which is watched once for all its tickets."""
        supply, count, ends = itertools.cycle(tickets), 0, time.monotonic() + seconds
        where = {"host": str(self.production.postgres.folder), "user": "triage"}
        with psycopg.connect(**where, dbname="postgres", autocommit=True) as database:

            def waiting() -> int:
                return database.execute(LIVE_JOBS).fetchone()[0]

            while time.monotonic() < ends:
                for _ in range(QUEUED - waiting()):
                    self.client.send_ticket(**next(supply))
                    count += 1
                time.sleep(0.05)
            eventually(lambda: not waiting())
        return count

    def _judged(self) -> int:
        return self.production.sql("SELECT count(*) FROM tickets_judgment")[0][0]

    def _rate(self, count: int, before: dict[str, float], started: float) -> str:
        rate, after = count / (time.monotonic() - started), self._cpu()
        spent = (f"{part} {1000 * (after[part] - before[part]) / count:.1f}" for part in after)
        return f"{rate:.1f} a second; ms of CPU each: {', '.join(spent)}"

    def _cpu(self) -> dict[str, float]:
        production = self.production
        postgres = next(production.postgres.folder.rglob("postmaster.pid")).read_text().split()[0]
        return {
            "workers": cpu_seconds(*map(_pid, production.workers)),
            "web": cpu_seconds(_pid(production.web)),
            "PostgreSQL": cpu_seconds(int(postgres)),
            "beat and Redis": cpu_seconds(_pid(production.beat), _pid(production.redis)),
            "this benchmark": time.process_time(),
        }


@contextmanager
def running_desk(seconds: float) -> Iterator[Desk]:
    with tempfile.TemporaryDirectory() as folder, Production(Path(folder)) as production:
        production.environment["TRIAGE_API_RATE_LIMIT"] = "0"
        production.prepare(is_durable=True)
        yield Desk(production, seconds)
        # The processes' logs are printed on the way out, which only a failure needs.
        with redirect_stdout(io.StringIO()):
            production.close()


def _pid(container) -> int:
    return container.process.popen.pid


def _is_judging(worker) -> bool:
    """Celery's pool process has one thread until its first wake-up."""
    children = [stat for stat in _processes().values() if int(stat[PARENT]) == _pid(worker)]
    return any(int(stat[THREADS]) > 2 for stat in children)


def cpu_seconds(*pids: int) -> float:
    """Of these processes and their children, living or not."""
    family = [s for pid, s in _processes().items() if pid in pids or int(s[PARENT]) in pids]
    return sum(int(ticks) for stat in family for ticks in stat[TIMES]) / os.sysconf("SC_CLK_TCK")


def _processes() -> dict[int, list[str]]:
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            found[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    return found


def read(path: Path) -> Texts:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            {"subject": row.get("subject", ""), "body": row["body" if "body" in row else "text"]}
            for row in csv.DictReader(file)
        ]
    return random.Random(0).sample(rows, len(rows))


def row(case: str, result: str) -> None:
    print(f"| {case} | {result} |", flush=True)


if __name__ == "__main__":
    main()
