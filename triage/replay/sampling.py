"""Which tickets a replay runs over."""

from django.conf import settings
from django.db.models import Max, Q

from triage.criteria.definition import Criteria
from triage.replay.hosted import judged_as_today
from triage.tickets.models import Judgment, Label, SpotCheck, Ticket

SIZES = (200, 500, 2000)
JUDGMENTS_CONSULTED = 10_000


def pick_tickets(size: int, published: Criteria, draft: Criteria) -> dict[int, bool]:
    """The newest tickets, and up to half as many that people have lately answered.

    Each id maps to whether it is among the newest. Only those are a fair sample of what arrives.
    """
    affordable = _affordable(published, draft)
    tickets = Ticket.objects.filter(affordable)
    newest = tickets.filter(_lately_judged()) if affordable else tickets
    recent = list(newest.order_by("-pk").values_list("pk", flat=True)[:size])
    older = tickets.filter(pk__in=_lately_answered(size)).exclude(pk__in=recent)
    answered = older.order_by("-pk").values_list("pk", flat=True)[: size // 2]
    return dict.fromkeys(recent, True) | dict.fromkeys(answered, False)


def _affordable(published: Criteria, draft: Criteria) -> Q:
    """A draft that rewords nothing is replayed on stored judgments, and costs no call."""
    is_reworded = any(published.questions.get(k) != asked for k, asked in draft.questions.items())
    if settings.BACKEND == "local" or is_reworded:
        return Q()
    return judged_as_today(published)


def _lately_judged() -> Q:
    """Just after a change of model or wording, every ticket would be read in search of more."""
    newest = Judgment.objects.aggregate(newest=Max("pk", default=0))["newest"]
    return Q(pk__in=Judgment.objects.filter(pk__gt=newest - JUDGMENTS_CONSULTED).values("ticket"))


def _lately_answered(size: int) -> set[int]:
    checks = SpotCheck.objects.answered().order_by("-pk").values_list("pk", flat=True)
    labels = Label.objects.not_undone().reverse().values_list("ticket", flat=True)
    return {*checks[:size], *labels[:size]}
