"""The spot-check form: where a ticket belongs, in review's words, and whether it is urgent."""

from collections.abc import Mapping
from typing import Any

from triage.criteria.definition import NO, YES, Roles
from triage.errors import Refused


def read_blind_answers(form: Mapping[str, Any], roles: Roles) -> dict[str, str]:
    """Any place but spam also says that the ticket is genuine."""
    place, _, department = form.get("place", "").partition(":")
    if place == "department":
        answers = {roles.department: department}
    elif place == "none":
        answers = {roles.applies: NO}
    elif place == "spam" and roles.spam:
        answers = {}
    else:
        raise Refused("Choose where this ticket belongs.")
    if roles.spam:
        answers[roles.spam] = YES if place == "spam" else NO
    if roles.urgency and form.get("urgent"):
        answers[roles.urgency] = form["urgent"]
    return answers
