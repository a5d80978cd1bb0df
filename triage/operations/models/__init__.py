from triage.operations.models.check_in import CheckIn

__all__ = ["CheckIn"]
