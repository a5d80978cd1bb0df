from django.contrib import admin

from triage.admin.base import RecordAdmin
from triage.assist.checks.checking import can_judge
from triage.assist.checks.models import ReplyCriterion


@admin.register(ReplyCriterion)
class ReplyCriterionAdmin(RecordAdmin[ReplyCriterion]):
    introduction = "“Check my reply” holds a reply against these. It advises, and never blocks."
    list_display = ["name", "when_true", "passes_from", "state"]

    def passes_from(self, criterion: ReplyCriterion) -> str:
        return f"{criterion.bar}%"

    def state(self, criterion: ReplyCriterion) -> str:
        if not criterion.is_on:
            return "Off"
        return "On" if can_judge(criterion) else "Left out: it needs a hosted backend"
