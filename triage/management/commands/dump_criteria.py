import json
from typing import Any

from triage.criteria.files import write_criteria
from triage.criteria.models import CriteriaVersion
from triage.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Prints the published criteria as JSON."

    def handle(self, **_: Any) -> str:
        file = write_criteria(CriteriaVersion.objects.latest().criteria)
        return json.dumps(file, indent=2, ensure_ascii=False)
