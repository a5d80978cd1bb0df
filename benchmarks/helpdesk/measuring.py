"""Times both products in turns, so that noise hits both, and checks every answer."""

import html
import random
import re
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from benchmarks.helpdesk.sides import Ours, Program, Side, Text, Theirs
from triage.tickets.choices import Status
from triage.tickets.models import Ticket

COMMON_WORD = "invoice"
WARM_UPS = 4
CLIENTS = 4
BULK = 1000
CREATING_ROUNDS = 5


@dataclass(frozen=True)
class Result:
    """Both figures are the milliseconds for one page or one ticket."""

    name: str
    theirs: float
    ours: float
    target: int
    is_rate: bool = False

    def __str__(self) -> str:
        ratio = self.theirs / self.ours
        figures = [
            f"{1000 / each:,.0f} a second" if self.is_rate else f"{each:,.1f} ms"
            for each in (self.theirs, self.ours)
        ]
        met = "met" if ratio >= self.target else "missed"
        return f"| {self.name} | {' | '.join(figures)} | {ratio:.2f} | {self.target}, {met} |"


class Race:
    def __init__(self, theirs: Theirs, ours: Ours, *, repeats: int) -> None:
        self._theirs, self._ours, self._repeats = theirs, ours, repeats
        self._random = random.Random(0)
        self._open = dict(Ticket.objects.filter(status=Status.OPEN).values_list("pk", "body"))
        self._open_ids = sorted(self._open)

    def results(self) -> Iterator[Result]:
        """Pages go first, while both desks are still alike."""
        yield self._page("Dashboard", 40, lambda side, _: side.dashboard(), self._check_dashboard)
        yield self._page("Queue page", 10, lambda side, _: side.queue(), _listing(set(self._open)))
        yield self._search("Search, a common word", COMMON_WORD)
        customer = Ticket.objects.exclude(requester="").latest("pk").requester
        yield self._search("Search, one customer", customer)
        yield self._page("Ticket page", 1, Side.ticket_page, self._check_ticket)
        yield self._page(
            "Ticket, opened from a list",
            1,
            lambda side, pk: side.ticket_from_list(pk),
            self._check_ticket,
        )
        yield from self._creating()

    def _search(self, name: str, word: str) -> Result:
        found = Ticket.objects.filter(Q(body__icontains=word) | Q(requester__icontains=word))
        check = _listing(set(found.values_list("pk", flat=True)))
        return self._page(name, 10, lambda side, _: side.search(word), check)

    def _page(
        self, name: str, target: int, visit: Callable[..., Any], check: Callable[..., bool]
    ) -> Result:
        """Each round picks another open ticket, for the pages that need one."""
        times: dict[Side, list[float]] = {self._theirs: [], self._ours: []}
        for pk in self._random.sample(self._open_ids, WARM_UPS + self._repeats):
            for side in self._random.sample(list(times), 2):
                started = time.perf_counter()
                shown = visit(side, pk)
                times[side].append(1000 * (time.perf_counter() - started))
                if not check(side, pk, shown):
                    raise SystemExit(f"{name}: {side.name} did not show the expected tickets.")
        return Result(
            name, *(statistics.median(each[WARM_UPS:]) for each in times.values()), target
        )

    def _check_dashboard(self, side: Side, pk: int, ids: list[int]) -> bool:
        return len(self._open.keys() & ids) >= 5

    def _check_ticket(self, side: Side, pk: int, page: str) -> bool:
        """By its longer words, as one of the two reads a text as Markdown."""
        shown = html.unescape(page)
        return all(word in shown for word in re.findall(r"[^\W_]{5,}", self._open[pk]))

    def _creating(self) -> Iterator[Result]:
        turns = [(self._theirs, 1, self._repeats * 2), (self._ours, 1, self._repeats * 6)]
        turns.append((self._ours, BULK, 1))
        rounds = [[self._create(*turn) for turn in turns] for _ in range(1 + CREATING_ROUNDS)]
        theirs, singly, in_bulk = map(statistics.median, zip(*rounds[1:], strict=True))
        yield Result("Create by API", theirs, singly, 3, is_rate=True)
        yield Result(f"Create by API, {BULK:,} at once", theirs, in_bulk, 40, is_rate=True)

    def _create(self, side: Ours | Theirs, at_once: int, requests: int) -> float:
        """Each client sends its requests one after another. Gives the milliseconds a ticket."""
        work = [[self._texts(at_once) for _ in range(requests)] for _ in range(CLIENTS)]

        def send(program: Program, batches: list[list[Text]]) -> list[int]:
            return [pk for texts in batches for pk in side.create(program, texts)]

        with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as clients:
            programs = [stack.enter_context(closing(side.program())) for _ in work]
            started = time.perf_counter()
            made = {pk for ids in clients.map(send, programs, work) for pk in ids}
            seconds = time.perf_counter() - started
        if len(made) != CLIENTS * requests * at_once:
            raise SystemExit(f"{side.name} did not create every ticket.")
        return 1000 * seconds / len(made)

    def _texts(self, count: int) -> list[Text]:
        bodies = (self._open[pk] for pk in self._random.choices(self._open_ids, k=count))
        return [
            {
                "subject": " ".join(body.split()[:6])[:60],
                "body": body,
                "requester": f"customer{self._random.randrange(30_000)}@example.com",
            }
            for body in bodies
        ]


def _listing(expected: set[int]) -> Callable[..., bool]:
    """A list must be as full as it can be, and hold nothing else."""

    def check(side: Ours | Theirs, pk: int, ids: list[int]) -> bool:
        return expected >= set(ids) and len(set(ids)) == min(len(expected), side.rows_a_page)

    return check
