"""Loads a file's rows in batches. Each commits with the count of rows done, so a run can resume."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.db.models import Max

from triage.errors import Conflict, Refused
from triage.files.leases import move_on, record
from triage.files.models import Import, Problem
from triage.files.records import Record
from triage.files.repeats import entries_to_load, remember_rows
from triage.files.rows import Entry, RowReader
from triage.files.storing import delete_content, records_of
from triage.intake.accepting import Accepted, accept_tickets
from triage.learning.schedule import request_training
from triage.routing.giving_way import give_way
from triage.text import storable
from triage.tickets.models import Ticket

# A batch holds SQLite's one write lock, for which a live ticket may be waiting.
BATCH_ROWS = 500
BATCH_CHARACTERS = 1_000_000
LONGEST_PAUSE = 0.2
MAX_PROBLEMS = 1000
OTHER_CONTENT = (
    "A ticket with this id was imported with other content, and stays as it is. "
    "If this file is from another desk, give it a source of its own."
)


def load(file: Import) -> None:
    assert file.version
    if file.last_earlier_ticket is None:
        record(file, last_earlier_ticket=Ticket.objects.aggregate(pk=Max("pk", default=0))["pk"])
    reader, survey = RowReader(file, file.version), file.survey
    with records_of(file) as records:
        for entries, problems in _batches(islice(records, file.rows_done, None), reader):
            give_way(seconds=LONGEST_PAUSE)
            _load_batch(file, entries, problems, total=survey.rows)
    teaches = bool(survey.labelled and file.added)
    if teaches and not file.is_history:
        request_training()
    move_on(file, Import.State.MEASURING if teaches and file.is_history else Import.State.DONE)
    delete_content(file)


def _batches(
    records: Iterable[Record], reader: RowReader
) -> Iterator[tuple[list[Entry], list[Problem]]]:
    entries: list[Entry] = []
    problems: list[Problem] = []
    characters = 0
    for row in records:
        try:
            entries.append(reader.read(row))
            characters += len(entries[-1].submission.body)
        except Refused as refusal:
            problems.append(Problem(line=row.line, cause=storable(str(refusal))))
        if len(entries) + len(problems) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield entries, problems
            entries, problems, characters = [], [], 0
    yield entries, problems


def _load_batch(file: Import, entries: list[Entry], problems: list[Problem], *, total: int) -> None:
    unseen = entries_to_load(file, entries)

    def note(outcomes: list[Accepted | Conflict]) -> None:
        new = {
            outcome.ticket.pk: entry
            for entry, outcome in zip(unseen, outcomes, strict=True)
            if isinstance(outcome, Accepted) and outcome.is_new
        }
        refused = problems + [
            Problem(line=entry.line, cause=OTHER_CONTENT)
            for entry, outcome in zip(unseen, outcomes, strict=True)
            if isinstance(outcome, Conflict)
        ]
        listed, rows = refused[: max(0, MAX_PROBLEMS - file.refused)], len(entries) + len(problems)
        record(
            file,
            progress=(file.rows_done + rows) / max(1, total),
            added=file.added + len(new),
            refused=file.refused + len(refused),
            repeated=file.repeated + rows - len(new) - len(refused),
        )
        Problem.objects.bulk_create(Problem(file=file, line=p.line, cause=p.cause) for p in listed)
        if new:
            file.batches.create(ticket_ids=list(new))
            remember_rows(new)

    accept_tickets(
        submissions=[entry.submission for entry in unseen],
        priors=[entry.prior for entry in unseen],
        source=file.source,
        is_live=False,
        on_stored=note,
    )
