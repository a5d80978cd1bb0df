"""What admins are told when a threshold misses its target."""

from judgments.thresholds import Standing
from triage.criteria.definition import Criterion
from triage.learning.models import Notice


def open_notices() -> list[Notice]:
    return list(Notice.objects.filter(is_dismissed=False).order_by("-pk"))


def dismiss_notice(*, notice_id: int) -> None:
    Notice.objects.filter(pk=notice_id).update(is_dismissed=True)


def leave_notice(criterion: Criterion, missed: Standing, now: Standing) -> None:
    """Replaces an open notice about the same criterion, so that they never pile up."""
    message = (
        f"Spot checks show that “{criterion.name}” is wrong more often than the "
        f"{missed.target * 100:.4g}% you accept, at a threshold of {missed.threshold * 100:.4g}%."
    )
    if missed.is_certified:
        message += " It is no longer certified."
    if now.threshold > missed.threshold:
        message += f" The threshold was set to {now.threshold * 100:.4g}%."
    Notice.objects.filter(criterion=criterion.key, is_dismissed=False).delete()
    Notice.objects.create(criterion=criterion.key, message=message)
