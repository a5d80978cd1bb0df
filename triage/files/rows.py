"""Turns a record into a submission and its prior. What fits no field is kept in metadata."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from django.conf import settings

from judgments.thresholds import POOL_SIZE
from triage.accounts.models import User
from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Refused
from triage.files.columns import ANSWER, EXTRA, SKIP, is_own_export
from triage.files.dates import read_date
from triage.files.models import Import
from triage.files.plans import NO_LABEL
from triage.files.records import Record, parse_json, text_of
from triage.files.values import MISSING, PRIORITIES, STATUSES, plain_value, spellings_of
from triage.intake.priors import Prior, Said
from triage.intake.submission import FlawedSubmission, Submission, read_submission
from triage.learning import drawing
from triage.sla.calendars import team_zone
from triage.tables import revived
from triage.tickets.choices import UNFINISHED, Priority, Routing, Status
from triage.tickets.tagging import MAX_TAGS, tag_name

T = TypeVar("T")
# By target, the filled cells by column.
Cells = dict[str, dict[str, Any]]

# A hosted model is paid for each one. The draw aims a little over the size of a test.
HOSTED_CHECKS = 400
MARGIN = 1.1
NO_TEXT = "It has no text."
FROM_MANY_COLUMNS = {"body", "tags", "metadata", EXTRA, SKIP}


class Entry(NamedTuple):
    line: int
    digest: str
    submission: Submission
    prior: Prior


def checks_wanted(labelled: int) -> int:
    """About how many of a history's labelled rows are held out."""
    wanted = POOL_SIZE if settings.BACKEND == "local" else HOSTED_CHECKS
    return round(min(wanted * MARGIN, labelled * drawing.HIGHEST_RATE))


class RowReader:
    def __init__(self, file: Import, version: CriteriaVersion) -> None:
        plan, survey, criteria = file.plan, file.survey, version.criteria
        self._file, self._version, self._columns = file, version, plan.columns
        self._is_own = is_own_export(plan.columns)
        self._order, self._zone = plan.date_order or survey.date_order, team_zone()
        self._department_key = criteria.roles.department
        self._outcomes = {
            item.key: spellings_of(item, criteria) | plan.values.get(item.key, {})
            for item in criteria.asked
        }
        self._departments = Department.objects.in_bulk(field_name="key")
        people = User.objects.filter(is_active=True).values_list("username", "pk")
        self._people = {plain_value(name): pk for name, pk in people}
        self._held_out = checks_wanted(survey.labelled) / max(1, survey.labelled)
        self._said = lru_cache(maxsize=1024)(self._read_answers)

    def read(self, record: Record) -> Entry:
        if record.fault:
            raise Refused(record.fault)
        cells = self._by_target(record)
        prior = self._prior(cells)
        fields: dict[str, Any] = {
            "subject": _first(cells, "subject"),
            "body": "\n\n".join(map(text_of, cells["body"].values())),
            "requester": _first(cells, "requester"),
            "external_id": self._id(_first(cells, "external_id")),
            "metadata": _metadata(cells),
        }
        return Entry(record.line, self._digest(record), self._submission(fields), prior)

    def _digest(self, record: Record) -> str:
        row = json.dumps([self._file.source, record.cells], sort_keys=True)
        return hashlib.sha256(row.encode()).hexdigest()[:32]

    def _submission(self, fields: dict[str, Any]) -> Submission:
        """An exported ticket may have no text, as from a mail that was only an attachment."""
        if not self._is_own or fields["subject"].strip() or fields["body"].strip():
            return read_submission(fields)
        checked = read_submission(fields | {"subject": NO_TEXT})
        return FlawedSubmission(**checked.model_dump(exclude={"subject"}), problem=NO_TEXT)

    def _id(self, text: str) -> str:
        """A table tool may have made 1041.0 of 1041."""
        whole = text.removesuffix(".0")
        return whole if whole.isdecimal() and not self._is_own else text

    def _by_target(self, record: Record) -> Cells:
        cells: Cells = defaultdict(dict)
        for column, cell in record.cells.items():
            if isinstance(cell, str) and self._file.format in ("csv", "xlsx"):
                cell = revived(cell) if self._is_own else cell.replace("\r\n", "\n").strip()
            if cell not in (None, ""):
                target = self._columns.get(column, SKIP if self._is_own else EXTRA)
                is_taken = cells[target] and target not in FROM_MANY_COLUMNS
                cells[EXTRA if is_taken else target][column] = cell
        return cells

    def _prior(self, cells: Cells) -> Prior:
        answers, routing = self._answers(cells), _first(cells, "routing")
        department = self._departments.get(answers.get(self._department_key, ""))
        if routing == Routing.AUTO:
            answers.pop(self._department_key, None)  # The model must not learn from itself.
        status = _look_up(cells, "status", STATUSES) or Status.OPEN
        if self._file.is_history and status in UNFINISHED:
            status = Status.RESOLVED
        # In review, an assignee would keep the ticket from every other reviewer.
        can_assign = not self._file.is_history and (department or status not in UNFINISHED)
        priority = _look_up(cells, "priority", PRIORITIES)
        if routing == Routing.WAITING and priority == Priority.NORMAL:
            priority = None  # Nobody chose it, so the model still may.
        is_drawn = self._file.is_history and drawing.chance.random() < self._held_out
        return Prior(
            said=self._said(tuple(answers.items())),
            status=status,
            department=department,
            priority=priority,
            assignee_id=_look_up(cells, "assignee", self._people if can_assign else {}),
            tags=_tags(cells),
            created_at=self._date(cells, "created_at"),
            resolved_at=self._date(cells, "resolved_at"),
            snoozed_until=self._date(cells, "snoozed_until"),
            is_held_out=is_drawn and bool(answers),
        )

    def _answers(self, cells: Cells) -> dict[str, str]:
        answers = {}
        for key, outcomes in self._outcomes.items():
            if not (plain := plain_value(text := _first(cells, ANSWER + key))):
                continue
            if plain not in outcomes:
                name = self._version.criteria[key].name
                raise Refused(f"“{text.strip()[:80]}” is not an option of {name}.")
            if outcomes[plain] == NO_LABEL:
                cells[EXTRA] |= cells[ANSWER + key]
            else:
                answers[key] = outcomes[plain]
        return answers

    def _read_answers(self, answers: tuple[tuple[str, str], ...]) -> Said:
        return Said.read(dict(answers), self._version)

    def _date(self, cells: Cells, field: str) -> datetime | None:
        if (text := _first(cells, field).strip()).casefold() in MISSING:
            return None
        return read_date(text, order=self._order, zone=self._zone)


def _first(cells: Cells, target: str) -> str:
    return text_of(next(iter(cells[target].values()))) if cells.get(target) else ""


def _look_up(cells: Cells, target: str, meanings: Mapping[str, T]) -> T | None:
    plain = plain_value(_first(cells, target))
    if plain and plain not in meanings:
        cells[EXTRA] |= cells[target]
    return meanings.get(plain)


def _tags(cells: Cells) -> list[str]:
    typed = [each for cell in cells["tags"].values() for each in _listed(cell) if each.strip(" -")]
    try:
        tags = list(dict.fromkeys(map(tag_name, typed)))
    except Refused:
        tags = []
    if typed and not 0 < len(tags) <= MAX_TAGS:
        cells[EXTRA] |= cells["tags"]
    return tags[:MAX_TAGS]


def _listed(cell: Any) -> list[str]:
    listed = _decoded(cell)
    return list(map(text_of, listed)) if isinstance(listed, list) else re.split("[,;]", str(cell))


def _metadata(cells: Cells) -> dict[str, Any]:
    metadata = cells[EXTRA]
    for column, cell in cells["metadata"].items():
        decoded = _decoded(cell)
        metadata |= decoded if isinstance(decoded, dict) else {column: cell}
    return metadata


def _decoded(cell: Any) -> Any:
    """A table holds a list or an object as JSON."""
    return parse_json(cell) if isinstance(cell, str) and cell[0] in "[{" else cell
