"""The status page's plain words: how each part is doing, and what to do if it is not well."""

from typing import NamedTuple

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.urls import reverse

from triage.operations.figures import Figures, failures
from triage.operations.readiness import why_not_ready
from triage.routing.queue.download import current_download


class Finding(NamedTuple):
    part: str
    state: str
    advice: str = ""
    link: str = ""
    link_text: str = ""


def findings_from(figures: Figures) -> list[Finding]:
    """Those with advice are the problems, and come first."""
    parts = (_workers, _judging, _failures, _mailboxes, _replies, _webhooks)
    return sorted((part(figures) for part in parts), key=lambda finding: not finding.advice)


def _workers(figures: Figures) -> Finding:
    if not figures.is_worker_silent:
        return Finding("Workers", "A worker was seen within the last minute.")
    remedy = "Check that Redis, beat and a worker run" if settings.REDIS_URL else "Restart Triage"
    advice = f"{remedy}, and read the log. Tickets sent meanwhile are kept, and mail waits."
    return Finding("Workers", "No worker has been seen for over a minute.", advice)


def _judging(figures: Figures) -> Finding:
    if download := current_download():
        if download.error:
            return Finding("Judging", download.error, "The download is tried again by itself.")
        return Finding("Judging", "The models are being prepared.", "Wait. It happens only once.")
    waiting = reverse("queue") + "?routing=waiting", "See the waiting tickets"
    if cause := why_not_ready(figures):
        advice = "Mend any other problem on this page. If there is none, the log has the cause."
        return Finding("Judging", f"Triage is not ready: {cause}.", advice, *waiting)
    if figures.is_behind:
        advice = "Late tickets show in review meanwhile. If this lasts, add a worker."
        return Finding("Judging", "Tickets come faster than they are judged.", advice, *waiting)
    return Finding("Judging", "No new ticket has waited too long.")


def _failures(figures: Figures) -> Finding:
    if not (latest := failures().last()):
        return Finding("Failures", "No ticket is held up by a failed judgment.")
    state = f"{_count(figures.failed_jobs, 'ticket')} could not be judged. {latest.last_error}"
    advice = "Triage keeps trying. If this lasts, check the backend's address and key."
    if figures.parked_jobs:
        advice = "Mend the cause, then open the ticket and have it judged again."
    return Finding("Failures", state, advice, reverse("ticket", args=[latest.pk]), "See the latest")


def _mailboxes(figures: Figures) -> Finding:
    if not figures.failing_mailboxes:
        return Finding("Mailboxes", "No mailbox is failing.")
    state = f"{_count(figures.failing_mailboxes, 'mailbox', 'es')} cannot be read."
    advice = "Check the server and the password. Mail stays on the server meanwhile."
    return Finding("Mailboxes", state, advice, reverse("admin:mail_mailbox_changelist"), "See why")


def _replies(figures: Figures) -> Finding:
    if not figures.failing_replies:
        return Finding("Replies", "No reply has failed to go out in the last day.")
    state = f"{_count(figures.failing_replies, 'repl', 'y,ies')} could not be sent."
    advice = "Each shows the cause on its ticket. Check the mailbox's SMTP settings."
    mailboxes = reverse("admin:mail_mailbox_changelist")
    return Finding("Replies", state, advice, mailboxes, "See the mailboxes")


def _webhooks(figures: Figures) -> Finding:
    if not figures.failing_webhooks:
        return Finding("Webhooks", "No webhook is failing.")
    state = f"The last call to {_count(figures.failing_webhooks, 'webhook')} failed."
    advice = "Check the receiver. Each delivery is tried again for about a day."
    webhooks = reverse("admin:webhooks_webhook_changelist")
    return Finding("Webhooks", state, advice, webhooks, "See the webhooks")


def _count(number: int, noun: str, endings: str = "s") -> str:
    return f"{number:,} {noun}{pluralize(number, endings)}"
