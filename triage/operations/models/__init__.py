from triage.operations.models.check_in import CheckIn
from triage.operations.models.erasure import Erasure, Retention

__all__ = ["CheckIn", "Erasure", "Retention"]
