"""Company policy, applied after the judgment. A rule in a draft may be incomplete."""

import re
import secrets
from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_TAG_LENGTH = 50

Source = Literal["answer", "requester", "metadata", "text"]
Test = Literal[
    "is", "is_not", "at_least", "at_most", "contains", "domain_is", "over", "under", "exists"
]
PriorityKey = Literal["urgent", "high", "normal", "low"]

# What may be asked of each source, in the words that a rule is read in.
TESTS: dict[Source, dict[Test, str]] = {
    "answer": {"is": "is", "is_not": "is not"},
    "requester": {"is": "is", "contains": "contains", "domain_is": "has the domain"},
    "metadata": {
        "is": "is",
        "is_not": "is not",
        "contains": "contains",
        "over": "is more than",
        "under": "is less than",
        "exists": "exists",
    },
    "text": {"contains": "contains"},
}
SCALE_TESTS: dict[Test, str] = TESTS["answer"] | {
    "at_least": "is at least",
    "at_most": "is at most",
}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(default_factory=lambda: secrets.token_hex(4), pattern=r"^[A-Za-z0-9_-]{1,60}$")


class Condition(_Part):
    """For an answer, `key` is a criterion's and `value` an option's id. For metadata, a path."""

    source: Source
    key: str = ""
    test: Test = "is"
    value: str = ""

    @property
    def alternatives(self) -> list[str]:
        """The requester and the text are compared with a list, of which any one will do."""
        parts = re.split("[,，、،\n]", self.value)
        return [part.strip() for part in parts if re.search(r"[^\s*]", part)]


class Rule(_Part):
    name: str
    is_on: bool = True
    match: Literal["all", "any"] = "all"
    conditions: list[Condition] = []

    department: str | None = None
    priority: PriorityKey | None = None
    only_raises: bool = False  # Whether a ticket that has a higher priority keeps it.
    assignee: str | None = None  # A username, which means the same in another database.
    tag: str | None = None
    forces_review: bool = False

    @property
    def has_action(self) -> bool:
        return any((self.department, self.priority, self.assignee, self.tag, self.forces_review))

    @property
    def criterion_keys(self) -> list[str]:
        return [condition.key for condition in self.conditions if condition.source == "answer"]

    @property
    def logic(self) -> dict[str, Any]:
        """What it does when it is on, whatever it is called."""
        conditions = [condition.model_dump(exclude={"id"}) for condition in self.conditions]
        return self.model_dump(exclude={"id", "name", "is_on"}) | {"conditions": conditions}


def as_number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
