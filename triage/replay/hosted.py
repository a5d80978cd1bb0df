"""A hosted backend's answers for a replay. Each call is paid for, so no answer is bought twice."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from django.db import IntegrityError
from django.db.models import Q, QuerySet

from judgments import Result
from judgments.tickets import ticket_state
from triage.backends import get_backend
from triage.criteria.definition import Criteria
from triage.criteria.models import CriteriaVersion
from triage.learning.standings import digest
from triage.learning.subjects import HostedSubject
from triage.replay.models import PaidAnswer, Replay
from triage.routing.queue.pacing import LONGEST_PAUSE_SECONDS, Paced
from triage.tickets.models import Ticket


def fingerprints(criteria: Criteria, model: str) -> dict[str, str]:
    """By key. A hosted model sees one question at a time, so the others do not matter."""
    return {key: digest([model, key, question]) for key, question in criteria.questions.items()}


def judged_as_today(criteria: Criteria) -> Q:
    """Tickets whose judgment holds today's model's answer to each of these questions."""
    model = HostedSubject(criteria).name
    wanted = fingerprints(criteria, model).items()
    versions = CriteriaVersion.objects.all()
    alike = [v for v in versions if fingerprints(v.criteria, model).items() >= wanted]
    return Q(judgment__model=model, judgment__version__in=alike)


def count_calls(
    ticket_ids: Collection[int], published: Criteria, draft: Criteria, paid: QuerySet[PaidAnswer]
) -> int:
    """How many calls `HostedAnswers` would make."""
    model = HostedSubject(published).name
    judged = Ticket.objects.filter(pk__in=ticket_ids, judgment__model=model)
    versions = dict(judged.values_list("pk", "judgment__version"))
    asked_by = {
        version.pk: set(fingerprints(version.criteria, model).values())
        for version in CriteriaVersion.objects.filter(pk__in=set(versions.values()))
    }
    known = defaultdict(set, {pk: set(asked_by[version]) for pk, version in versions.items()})
    for pk, question in paid.values_list("ticket", "question"):
        known[pk].add(question)
    before, after = (set(fingerprints(side, model).values()) for side in (published, draft))
    return sum(bool(before - known[pk]) + bool(after - before - known[pk]) for pk in ticket_ids)


class HostedAnswers:
    def __init__(self, replay: Replay, criteria: Criteria) -> None:
        self.model = HostedSubject(criteria).name
        self._replay, self._criteria = replay, criteria
        self._wanted = fingerprints(criteria, self.model)

    def about(self, ticket: Ticket) -> Result:
        known = self._known(ticket)
        questions = self._criteria.questions
        if missing := {k: q for k, q in questions.items() if self._wanted[k] not in known}:
            backend = Paced(get_backend(), patience=2 * LONGEST_PAUSE_SECONDS)
            result = backend.ask(ticket_state(ticket.subject, ticket.body), missing)
            bought = {self._wanted[key]: answer for key, answer in result.dump_answers().items()}
            self._keep(ticket, bought)
            known |= bought
        return Result(model=self.model, answers={k: known[q] for k, q in self._wanted.items()})

    def _keep(self, ticket: Ticket, bought: dict[str, Any]) -> None:
        with suppress(IntegrityError):  # The ticket or the replay was deleted during the call.
            PaidAnswer.objects.bulk_create(
                PaidAnswer(replay=self._replay, ticket=ticket, question=question, answer=answer)
                for question, answer in bought.items()
            )

    def _known(self, ticket: Ticket) -> dict[str, Any]:
        paid = self._replay.paid_answers.filter(ticket=ticket)
        known = dict(paid.values_list("question", "answer"))
        if judgment := ticket.judgment:
            asked = fingerprints(judgment.version.criteria, judgment.model)
            known |= {asked[key]: answer for key, answer in judgment.answers.items()}
        return known
