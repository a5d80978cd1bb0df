"""What the judgment of a follow-up does to its ticket: it can raise the priority, and no more."""

from judgments import Question
from triage.criteria.definition import Criteria
from triage.criteria.models import Department
from triage.prepared import Prepared, slot
from triage.routing.decision import Facts, weigh_follow_up
from triage.routing.models import Job
from triage.routing.placing import decision_for, place
from triage.routing.queue.jobs import enqueue_follow_up
from triage.tickets.choices import UNFINISHED, Priority
from triage.tickets.clock import allow_for_rise
from triage.tickets.models import Event, Judgment, Message, Ticket

_NEWEST_AWAITING = Prepared(
    Message.objects.filter(ticket=slot("ticket"), awaits_judgment=True).reverse()[:1]
)


def next_follow_up(ticket: Ticket) -> Message | None:
    """The newest, so that one which the backend rejects holds up no later one."""
    return _NEWEST_AWAITING.first(ticket=ticket.pk)


def resume_for_later_follow_up(job: Job, *, failed: Message | None) -> None:
    """One that came during the failed call found a job, and must not be given up with it."""
    ticket = Ticket.objects.only("judgment").filter(pk=job.pk).exclude(judgment=None).first()
    if ticket and next_follow_up(ticket) not in (None, failed):
        enqueue_follow_up(ticket)


def follow_up_questions(criteria: Criteria) -> dict[str, Question]:
    keys = (criteria.roles.urgency, criteria.roles.frustration)
    return {key: question for key, question in criteria.questions.items() if key in keys}


def apply_follow_up(ticket: Ticket, judgment: Judgment) -> None:
    """The locked ticket keeps the judgment of its first text, which its labels are about."""
    facts = Facts({}, thresholds=judgment.thresholds)
    weighed = weigh_follow_up(judgment.result.answers, facts, judgment.version.criteria)
    Event.record(
        ticket,
        Event.Kind.WEIGHED,
        model=judgment.model,
        version=judgment.version.number,
        round=judgment.round,
        priority=weighed.priority.key,
        explanation=weighed.explanation,
    )
    if ticket.status in UNFINISHED and weighed.priority > (ticket.follow_up_priority or 0):
        ticket.follow_up_priority = weighed.priority
        raised = decision_for(ticket, list(Department.objects.open())).priority
        allow_for_rise(ticket, old=Priority(ticket.priority), new=raised)
        place(ticket)
