"""Tells which rows of a file are here already. Two rows of one file are two tickets."""

from collections.abc import Mapping
from dataclasses import replace

from triage.files.columns import is_own_export
from triage.files.models import Import, LoadedRow
from triage.files.rows import Entry
from triage.inserting import insert_rows
from triage.tickets.models import Ticket


def entries_to_load(file: Import, entries: list[Entry]) -> list[Entry]:
    if file.last_earlier_ticket:
        entries = _with_new_content(file, _from_new_rows(file, entries))
    return _with_shared_ids_apart(file, entries) if is_own_export(file.plan.columns) else entries


def remember_rows(added: Mapping[int, Entry]) -> None:
    """By the id of the ticket that each became."""
    insert_rows(LoadedRow, [{"ticket_id": pk, "digest": e.digest} for pk, e in added.items()])


def _from_new_rows(file: Import, entries: list[Entry]) -> list[Entry]:
    """By their cells, which no mapping of the columns changes."""
    earlier = LoadedRow.objects.filter(digest__in={entry.digest for entry in entries})
    found = earlier.values_list("digest", "ticket_id")
    seen = {digest for digest, pk in found if pk <= (file.last_earlier_ticket or 0)}
    return [entry for entry in entries if entry.digest not in seen]


def _with_new_content(file: Import, entries: list[Entry]) -> list[Entry]:
    """Knows a ticket in a file of another shape too, such as this desk's own export."""
    earlier = Ticket.objects.filter(
        text_digest__in={entry.submission.text_digest for entry in entries},
        pk__lte=file.last_earlier_ticket or 0,
    )
    if all(ids := {entry.submission.external_id for entry in entries}):
        # A desk may have thousands of tickets that all say “Missed call”.
        earlier = earlier.filter(external_id__in=ids)
    # Not the fingerprint for an export: an assignee that cannot be kept changes the metadata.
    is_own = is_own_export(file.plan.columns)
    fields = ("text_digest" if is_own else "fingerprint", "external_id", "created_at", "source")
    seen: set[tuple[object, ...]] = set()
    for content, external_id, created_at, source in earlier.values_list(*fields):
        seen |= {(content, external_id or "", mark) for mark in (created_at, source)}

    def identity(entry: Entry) -> tuple[object, ...]:
        submission = entry.submission
        content = submission.text_digest if is_own else submission.fingerprint()
        return content, submission.external_id, entry.prior.created_at or file.source

    return [entry for entry in entries if not seen or identity(entry) not in seen]


def _with_shared_ids_apart(file: Import, entries: list[Entry]) -> list[Entry]:
    """An export holds every source's tickets, so an id that comes again is another source's."""
    ids = {entry.submission.external_id for entry in entries}
    stored = Ticket.objects.filter(source=file.source, external_id__in=ids)
    taken, apart = set(stored.values_list("external_id", flat=True)), []
    for entry in entries:
        external_id = entry.submission.external_id
        source = f"{file.source} #{entry.line}" if external_id and external_id in taken else ""
        apart.append(entry._replace(prior=replace(entry.prior, source=source)))
        taken.add(external_id)
    return apart
