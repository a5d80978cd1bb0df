"""The seed fixes which fault meets which tickets. The exact moment is the machine's."""

import random
import time
from collections import Counter
from functools import partial

from benchmarks.faults.audit import Audit
from benchmarks.faults.posting import Poster
from benchmarks.faults.services import (
    CRASH,
    FAILURE,
    GARBAGE,
    REFUSAL,
    SILENCE,
    TOO_MANY,
    Backend,
    Receiver,
)
from benchmarks.faults.strikes import STRIKES
from tests.support.installation import PATIENCE, STOP_SPOT_CHECKS
from tests.support.service import running_service

FEWEST_TICKETS = 180
WORKERS = 2
# In each round, every strike falls once.
TICKETS_A_ROUND = 2500
# Posting waits above this, or the last tickets would be judged long after the last fault.
BACKLOG = 500
ONE_TICKET_IN = {TOO_MANY: 200, FAILURE: 200, GARBAGE: 200, SILENCE: 500, REFUSAL: 100}
# Above the two minutes after which a failing ticket shows in review.
STALLED_AFTER_SECONDS = 150
SUBSCRIBE = """
from triage.webhooks.managing import add_webhook
topics = ["ticket.routed", "ticket.needs_review"]
add_webhook(webhook=Webhook(name="Faults", topics=topics, site_url="http://localhost"), url={!r})
"""
# A ticket that always gets garbage is tried for ever, and is done once review shows why.
WORK_LEFT = """
SELECT (SELECT count(*) FROM routing_job JOIN tickets_ticket ticket ON ticket.id = ticket_id
        WHERE ready_at IS NOT NULL AND NOT (body = ANY(%s) AND failure <> '')),
       (SELECT count(*) FROM tickets_event WHERE NOT is_handled),
       (SELECT count(*) FROM webhooks_delivery WHERE state = 'waiting')
"""


class FaultRun:
    def __init__(self, production, *, tickets, seed):
        self._production, self._random = production, random.Random(seed)
        self._texts = [f"Invoice {number} is wrong." for number in range(tickets)]
        self._script, self._strikes = self._write_script(), Counter(dict.fromkeys(STRIKES, 0))
        refused = {text: fault for text, fault in self._script.items() if fault == REFUSAL}
        misjudged = {text: fault for text, fault in self._script.items() if fault != REFUSAL}
        self._backend = production.enter_context(running_service(partial(Backend, misjudged)))
        self._receiver = production.enter_context(running_service(partial(Receiver, refused)))
        self.client = self._serve()
        self._poster = Poster(self.client)
        production.callback(self._poster.shutdown, cancel_futures=True)

    @property
    def struck(self):
        counts = Counter(dict.fromkeys([CRASH, *ONE_TICKET_IN], 0))
        for more in (self._strikes, self._backend.struck, self._receiver.struck):
            counts.update(more)
        return counts

    def _write_script(self):
        """The crasher comes early, so that its crashes fall among the other faults."""
        crasher = self._random.choice(self._texts[: len(self._texts) // 10])
        faults = [
            fault
            for fault, one_in in ONE_TICKET_IN.items()
            for _ in range(max(1, len(self._texts) // one_in))
        ]
        victims = self._random.sample([t for t in self._texts if t != crasher], len(faults))
        return {crasher: CRASH, **dict(zip(victims, faults, strict=True))}

    def _serve(self):
        production = self._production
        production.judge_with(self._backend)
        production.environment["TRIAGE_WEBHOOK_ALLOW"] = "127.0.0.1"
        production.environment["TRIAGE_BACKEND_RATE_LIMIT"] = "12000"
        production.shell(STOP_SPOT_CHECKS + SUBSCRIBE.format(self._receiver.url))
        for key in (f"worker-{number}" for number in range(WORKERS)):
            self._backend.workers[key] = production.add_worker(TYPESAFE_API_KEY=key)
        return production.serve(workers=0)

    def post_through_faults(self):
        rounds = max(1, len(self._texts) // TICKETS_A_ROUND)
        plan = [name for _ in range(rounds) for name in self._shuffled(STRIKES)]
        for place, name in enumerate(plan):
            start, end = (len(self._texts) * edge // len(plan) for edge in (place, place + 1))
            self._work_down_to(BACKLOG)
            self._post_through(name, self._texts[start:end])
        self._work_down_to(0)

    def _shuffled(self, names):
        return self._random.sample(list(names), len(names))

    def _post_through(self, strike, texts):
        """Strikes once judging has resumed, with calls in flight and tickets still arriving."""
        half = len(texts) // 2
        self._backend.is_called.clear()
        _finish(self._poster.post(texts[:half]))
        assert self._backend.is_called.wait(PATIENCE), "No worker came back to work."
        self._backend.is_called.clear()
        posts = self._poster.post(texts[half:], over_seconds=1.5)
        self._backend.is_called.wait(PATIENCE)
        self._strikes[strike] += STRIKES[strike](self._production, self._backend.last_caller)
        _finish(posts)

    def _work_down_to(self, most):
        """Waits while the work gets less. Whatever is left at the end, the audit reports."""
        garbled = [text for text, fault in self._script.items() if fault == GARBAGE]
        least, since = None, time.monotonic()
        while sum(left := self._production.sql(WORK_LEFT, garbled)[0]) > most:
            if least is None or left < least:
                least, since = left, time.monotonic()
            elif time.monotonic() - since > STALLED_AFTER_SECONDS:
                return
            time.sleep(0.5)

    def audit(self):
        return Audit(
            self._production, self._script, self.struck, self._poster, self._backend, self._receiver
        )


def _finish(posts):
    for post in posts:
        post.result()
