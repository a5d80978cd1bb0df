"""Arranges confusions as a table that stays readable however many departments there are."""

from dataclasses import dataclass

from triage.criteria.models import Department
from triage.reports.confusions import Confusion

MOST_DEPARTMENTS = 5


@dataclass(frozen=True)
class ConfusionTable:
    """Rows are the model's choice and columns the person's. `others` did not fit."""

    rows: dict[Department, dict[Department, Confusion | None]]
    others: list[Confusion]
    commonest: Confusion


def tabulate(confusions: list[Confusion]) -> ConfusionTable | None:
    """Takes them commonest first."""
    if not confusions:
        return None
    cells = {(confusion.suggested, confusion.chosen): confusion for confusion in confusions}
    involved = dict.fromkeys(department for pair in cells for department in pair)
    shown = sorted(list(involved)[:MOST_DEPARTMENTS], key=str)
    rows = {row: {column: cells.pop((row, column), None) for column in shown} for row in shown}
    return ConfusionTable(rows, others=list(cells.values()), commonest=confusions[0])
