"""Compares what the caller was told and the receiver heard with what the database holds."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from benchmarks.faults.posting import NO_ANSWER, UNAVAILABLE
from benchmarks.faults.services import CRASH, GARBAGE

TICKETS = """
SELECT id, body, routing, failure, review_reasons,
       (SELECT count(*) FROM tickets_judgment WHERE ticket_id = ticket.id),
       (SELECT count(*) FROM tickets_event WHERE ticket_id = ticket.id AND kind = 'judged')
FROM tickets_ticket ticket
"""
DELIVERIES = "SELECT 'msg_' || replace(message_id::text, '-', ''), state FROM webhooks_delivery"
WORDS_OF_CAUSE = {CRASH: "The worker stopped", GARBAGE: "backend"}
ALLOWED_ANSWERS = {200, 201, 202, NO_ANSWER, UNAVAILABLE}


class Stored(NamedTuple):
    id: int
    body: str
    routing: str
    failure: str
    review_reasons: list[str]
    judgments: int
    judged_events: int

    @property
    def is_judged_once(self):
        return (self.judgments, self.judged_events, self.routing) == (1, 1, "auto")

    def is_in_review_for(self, words):
        is_explained = words in self.failure and self.failure in " ".join(self.review_reasons)
        return (self.judgments, self.routing) == (0, "review") and is_explained


class Audit:
    def __init__(self, production, script, struck, poster, backend, receiver):
        self._production, self._struck = production, struck
        self._acknowledged, self._answers = poster.acknowledged, Counter(poster.answers)
        self._calls, self._receiver = len(backend.requests), receiver
        self._causes = {t: WORDS_OF_CAUSE[f] for t, f in script.items() if f in WORDS_OF_CAUSE}
        self._tickets = [Stored(*row) for row in production.sql(TICKETS)]
        self._deliveries = dict(production.sql(DELIVERIES))
        self._ids, self._bodies = defaultdict(set), defaultdict(set)
        for heard in receiver.requests:
            message_id, news = heard.headers["webhook-id"], heard.json
            self._ids[news["data"]["ticket"]["id"], news["type"]].add(message_id)
            self._bodies[message_id].add(json.dumps(news))

    def counts(self):
        return {
            "Tickets acknowledged": len(self._acknowledged),
            "Tickets stored": len(self._tickets),
            "Judged exactly once": sum(ticket.is_judged_once for ticket in self._tickets),
            "In review with the cause": sum(t.is_in_review_for("") for t in self._tickets),
            "Posts that got no answer, and were repeated": self._answers[NO_ANSWER],
            "Posts that got 503 with Retry-After, and were repeated": self._answers[UNAVAILABLE],
            "Calls to the backend": self._calls,
            "Webhook messages": len(self._bodies),
            "Repeats of a message, under the same id": (
                len(self._receiver.requests) - len(self._bodies)
            ),
        }

    def broken_promises(self):
        found = self._ticket_flaws() | self._webhook_flaws() | self._flaws_of_run()
        return [
            f"{flaw} ({len(cases)}): {list(cases)[:5]}" for flaw, cases in found.items() if cases
        ]

    def _ticket_flaws(self):
        stored = {(ticket.body, ticket.id) for ticket in self._tickets}
        doomed = [ticket for ticket in self._tickets if ticket.body in self._causes]
        sound = [ticket for ticket in self._tickets if ticket.body not in self._causes]
        return {
            "Acknowledged and lost": self._acknowledged.items() - stored,
            "Stored twice": stored - self._acknowledged.items(),
            "Not judged exactly once": [ticket for ticket in sound if not ticket.is_judged_once],
            "Not in review with its cause": [
                ticket
                for ticket in doomed
                if not ticket.is_in_review_for(self._causes[ticket.body])
            ],
        }

    def _webhook_flaws(self):
        owed = {
            (ticket.id, "ticket.routed" if ticket.judgments else "ticket.needs_review")
            for ticket in self._tickets
        }
        return {
            "Never told by webhook": owed - self._ids.keys(),
            "Told under several ids": [news for news, ids in self._ids.items() if len(ids) > 1],
            "One id for several bodies": [pk for pk, each in self._bodies.items() if len(each) > 1],
            "Sent or accepted, but not both": self._deliveries.keys() ^ self._receiver.accepted,
            "Not marked delivered": [pk for pk, s in self._deliveries.items() if s != "delivered"],
        }

    def _flaws_of_run(self):
        production = self._production
        containers = [production.web, production.beat, production.redis, *production.workers]
        return {
            "Wrong answers to a post": self._answers.keys() - ALLOWED_ANSWERS,
            "Died by itself": [each.command for each in containers if not each.is_running],
            "Never struck": [fault for fault, count in self._struck.items() if not count],
        }
