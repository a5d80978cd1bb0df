"""The worker's steps, taken by the caller's own thread."""

from triage.routing.queue.dispatching import Dispatcher
from triage.routing.queue.jobs import claim, next_ready
from triage.routing.queue.judging import ask, inquiry_for, record


def judge_waiting():
    """Judges until nothing can be started at once."""
    dispatcher = Dispatcher()
    while dispatcher.step() or dispatcher.is_busy:
        dispatcher.wait()


def claim_next():
    while job := next_ready():
        if claim(job):
            return job
    return None


def judge(job, backend):
    """Gives the failure, if that is what was recorded."""
    inquiry = inquiry_for(job)
    return record(inquiry, ask(inquiry, backend))
