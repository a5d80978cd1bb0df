"""What one action did to one ticket, and how to take that back."""

from collections.abc import Mapping
from typing import Any

from triage.accounts.models import User
from triage.errors import Conflict
from triage.routing.actions.labelling import supersede_labels
from triage.routing.assigning import assign_soon, release_if_away
from triage.routing.journal import Entry, Snapshot
from triage.routing.placing import place
from triage.tickets.models import Event, Ticket
from triage.tickets.tagging import put_tag, take_tag

_SIMPLY_PUT_BACK = (
    "merged_into_id",
    "due_at",
    "paused_at",
    "paused_for",
    "is_escalated",
    "is_history",
    "restarted_at",
)
# What an UNDONE event calls each thing that it restored.
_NAMES = {
    "status": "status",
    "department_id": "department",
    "assignee_id": "assignee",
    "snoozed_until": "snooze",
    "merged_into_id": "merge",
    "tags": "tags",
}


class Effect(Entry):
    after: Snapshot
    event_ids: list[int]

    @classmethod
    def since(cls, entry: Entry) -> "Effect":
        """For a ticket that has stayed locked since the entry was made."""
        ticket = Ticket.objects.defer("body", "metadata").get(pk=entry.ticket_id)
        events = ticket.events.filter(pk__gt=entry.last_event_id).values_list("pk", flat=True)
        return cls(**dict(entry), after=Snapshot.of(ticket), event_ids=list(events))

    def altered(self, name: str) -> bool:
        return bool(getattr(self.before, name) != getattr(self.after, name))


def take_back(effect: Effect, ticket: Ticket, *, by: User) -> None:
    """Restores on a locked ticket only what the action altered."""
    _require_untouched(effect, ticket, by=by)
    event = Event.record(ticket, Event.Kind.UNDONE, by, **_account_of(effect))
    supersede_labels(list(ticket.labels.filter(event__in=effect.event_ids)), event=event)
    before, after = effect.before, effect.after
    if effect.altered("status"):  # Both, since “Send and resolve” may have followed the step.
        ticket.status, ticket.resolved_at = before.status, before.resolved_at
    for name in filter(effect.altered, _SIMPLY_PUT_BACK):
        setattr(ticket, name, getattr(before, name))
    ticket.stored_overrides = _reverted(
        ticket.stored_overrides, before.stored_overrides, after.stored_overrides
    )
    for name in sorted(after.tags - before.tags):
        take_tag(ticket, name, by=by)
    for name in sorted(before.tags - after.tags):
        put_tag(ticket, name, by=by)
    _forgive_breach(effect, ticket)
    _place_as_before(effect, ticket, by=by)


def _require_untouched(effect: Effect, ticket: Ticket, *, by: User) -> None:
    since = ticket.events.filter(pk__gt=effect.last_event_id)
    if event := since.exclude(actor="").exclude(user=by).last():
        did = "written to" if event.kind == Event.Kind.FOLLOWED_UP else "changed"
        raise Conflict(f"{event.actor} has {did} ticket {ticket} since, so it stays as it is.")
    # By a later step of their own, whose undo was refused.
    if ticket.merged_into_id not in (None, effect.after.merged_into_id):
        raise Conflict(f"Ticket {ticket} has since been merged into another.")


def _forgive_breach(effect: Effect, ticket: Ticket) -> None:
    """Of a deadline that the action set. If the old one has passed too, the sweep finds that."""
    breaches = ticket.events.filter(pk__gt=effect.last_event_id, kind=Event.Kind.BREACHED)
    for breach in breaches if effect.altered("due_at") else ():
        if breach.data.get("target") == "first_reply":
            ticket.reply_missed_at = None
        else:
            ticket.breached_at, ticket.is_escalated = None, False


def _account_of(effect: Effect) -> dict[str, Any]:
    fields = [word for name, word in _NAMES.items() if effect.altered(name)]
    before, after = effect.before.stored_overrides, effect.after.stored_overrides
    if before.get("priority") != after.get("priority"):
        fields.append("priority")
    labelled = Event.objects.filter(pk__in=effect.event_ids, kind=Event.Kind.LABELLED)
    answers = [answer for event in labelled for answer in event.data["answers"]]
    return {"events": effect.event_ids, "fields": fields, "answers": answers}


def _reverted(
    now: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> dict[str, Any]:
    """`now`, without the difference between `before` and `after`."""
    reverted = dict(now)
    for key in before.keys() | after.keys():
        old, new = before.get(key), after.get(key)
        if old != new and isinstance(new, dict):
            reverted[key] = _reverted(now.get(key, {}), old or {}, new) or old
        elif old != new:
            reverted[key] = old
    return {key: value for key, value in reverted.items() if value is not None}


def _place_as_before(effect: Effect, ticket: Ticket, *, by: User) -> None:
    """A move ends a snooze and an assignment, so those two are put back after it."""
    # Whoever was given the ticket in its new department does not follow it back.
    restores_assignee = effect.altered("assignee_id") or effect.altered("department_id")
    if restores_assignee:
        ticket.assignee = None
    place(ticket)
    if restores_assignee:
        ticket.assignee = User.objects.filter(pk=effect.before.assignee_id or 0).first()
    if restores_assignee or effect.altered("status"):
        release_if_away(ticket, by=by)
    if effect.altered("snoozed_until") and ticket.can_snooze:
        ticket.snoozed_until = effect.before.snoozed_until
    ticket.save(update_fields=["assignee", "snoozed_until"])
    assign_soon(ticket)
