"""Judges a reply against the criteria that are on. Nothing is stored, and nothing is blocked."""

import threading

from django.conf import settings

from judgments import Backend, Judge, JudgmentError, State, Verdict
from judgments.tickets import ticket_state
from triage.assist.checks.local import ReplyBackend
from triage.assist.checks.models import ReplyCriterion
from triage.backends import awaits_models, get_backend, get_local_backend
from triage.errors import Refused
from triage.replies.models import MAX_REPLY_LENGTH
from triage.routing.queue.pacing import Paced
from triage.text import storable
from triage.tickets.models import Message, Ticket

# A slow backend must not take the threads that serve pages.
_seats = threading.Semaphore(max(1, settings.WEB_THREADS // 8))


def check_reply(*, ticket: Ticket, text: str) -> Verdict:
    if not (text := storable(text).strip()):
        raise Refused("Write a reply first.")
    if len(text) > MAX_REPLY_LENGTH:
        raise Refused(f"A reply of over {MAX_REPLY_LENGTH:,} characters is too long to check.")
    if not (judge := judge_for_replies()):
        raise Refused("No reply checks are on. An admin can switch some on.")
    if not _seats.acquire(blocking=False):
        raise Refused("Other replies are being checked. Try again in a moment.")
    try:
        return judge.evaluate(reply_state(ticket, text))
    except JudgmentError as error:
        raise Refused(f"Your reply was not checked. {error}") from error
    finally:
        _seats.release()


def prepare_checks() -> None:
    """Teaching the local models takes seconds, which can pass while the agent writes."""
    judge = None if awaits_models() else judge_for_replies()
    if judge and isinstance(judge.backend, ReplyBackend):
        judge.backend.teach_in_background(judge.questions)


def judge_for_replies() -> Judge | None:
    """None when there is nothing to check. Refuses while the local models download."""
    criteria = [each for each in ReplyCriterion.objects.filter(is_on=True) if can_judge(each)]
    return Judge(_backend(), [each.criterion for each in criteria]) if criteria else None


def can_judge(criterion: ReplyCriterion) -> bool:
    return not (criterion.needs_ticket and _is_local())


def reply_state(ticket: Ticket, text: str) -> State:
    """The local models cannot tell who said what, so they never see the customer's words."""
    if _is_local():
        return text
    state = {"customer_wrote": ticket_state(ticket.subject, ticket.body)}
    if latest := ticket.messages.filter(kind=Message.Kind.FOLLOW_UP, is_automatic=False).last():
        state["customer_wrote_last"] = ticket_state("", latest.body)
    return state | {"reply": text}


def _backend() -> Backend:
    if awaits_models():
        raise Refused("The models are still downloading. Replies can be checked after that.")
    # Someone is waiting and can ask again, so a hosted backend is tried once.
    return ReplyBackend(get_local_backend()) if _is_local() else Paced(get_backend(tries=1))


def _is_local() -> bool:
    return bool(settings.BACKEND == "local")
