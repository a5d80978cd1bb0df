"""The desk that benchmarks.stream replays: one reviewer who is never wrong, and one admin."""

import copy
import json
from datetime import timedelta
from typing import Any

import time_machine
from django.utils import timezone

from benchmarks.stream_report import Day
from tests.support.queue import judge_waiting
from triage.accounts.models import User
from triage.criteria.files import read_criteria
from triage.criteria.models import CriteriaVersion
from triage.intake.accepting import accept_tickets
from triage.intake.submission import Submission
from triage.learning import drawing
from triage.learning.examples import remove_starter_examples
from triage.reports.quality import quality_for
from triage.routing.models import Job
from triage.routing.publishing import publish
from triage.routing.reviewing.spot_checks import answer_spot_check, next_spot_check
from triage.routing.reviewing.turns import give_verdict, next_to_review
from triage.routing.reviewing.verdicts import NOT_FOR_US
from triage.routing.training.runs import train_once
from triage.tickets.choices import Routing
from triage.tickets.models import Ticket

# The admin adds the department once reviewers have found this many tickets that fit none.
MISFITS_TO_ACT = 5


class Desk:
    """Has default settings. It refits once a day, where a live desk does within seconds."""

    def __init__(self, questions: dict[str, Any], topic: str) -> None:
        self._questions, self._topic = questions, topic
        self._truth: dict[int, str] = {}
        self._misfits: set[int] = set()
        self._has_topic = False
        self._clock = time_machine.travel(timezone.now()).start()
        self._admin = User.objects.create_superuser("admin")
        drawing.chance.seed(0)
        remove_starter_examples()
        without_topic = copy.deepcopy(questions)
        del without_topic["label"]["criteria"][topic]
        self._publish(without_topic)

    def live_a_day(self, rows: list[tuple[str, str]]) -> Day:
        quality, had_topic = quality_for(self._admin)[0], self._has_topic
        ids = self._receive(rows)
        auto = Ticket.objects.filter(pk__in=ids, routing=Routing.AUTO)
        routed = dict(auto.values_list("pk", "department__key"))
        wrong = {pk for pk, department in routed.items() if department != self._truth[pk]}
        new = {pk for pk in ids if self._truth[pk] == self._topic}
        checks = self._answer_spot_checks()
        self._review()
        if not self._has_topic and len(self._misfits) >= MISFITS_TO_ACT:
            self._has_topic = True
            self._publish(self._questions)
        train_once()
        self._clock.shift(timedelta(days=1))
        return Day(
            tickets=len(ids),
            routed=len(routed),
            wrong=len(wrong),
            checks=checks,
            new=len(new),
            new_routed=len(new & routed.keys()),
            new_wrong=len(new & wrong),
            threshold=quality.standing.threshold,
            source=quality.standing.source,
            verdict=quality.verdict,
            has_topic=had_topic,
        )

    def _publish(self, questions: dict[str, Any]) -> None:
        current = CriteriaVersion.objects.latest()
        content = json.dumps({"questions": questions}).encode()
        criteria = read_criteria(content, current=current.criteria)
        publish(criteria=criteria, after=current.number, moves={})

    def _receive(self, rows: list[tuple[str, str]]) -> list[int]:
        submissions = [Submission(body=text) for text, _ in rows]
        ids = [new.ticket.pk for new in accept_tickets(submissions=submissions, source="stream")]
        self._truth.update(zip(ids, (label for _, label in rows), strict=True))
        while Job.objects.filter(ready_at__lte=timezone.now()).exists():
            judge_waiting()
        if failed := Job.objects.first():
            raise SystemExit(f"A ticket was not judged: {failed.last_error}")
        return ids

    def _answer_spot_checks(self) -> int:
        count = 0
        while check := next_spot_check(self._admin):
            answers = {"label": self._department(check.ticket_id) or "none"}
            answer_spot_check(ticket_id=check.ticket_id, answers=answers, by=self._admin)
            count += 1
        return count

    def _review(self) -> None:
        while ticket := next_to_review(self._admin):
            department = self._department(ticket.pk)
            verdict = f"department:{department}" if department else NOT_FOR_US
            give_verdict(ticket_id=ticket.pk, verdict=verdict, by=self._admin, seen=ticket.revision)

    def _department(self, ticket_id: int) -> str | None:
        if self._truth[ticket_id] == self._topic and not self._has_topic:
            self._misfits.add(ticket_id)
            return None
        return self._truth[ticket_id]
