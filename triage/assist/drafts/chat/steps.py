"""What was done on the way to a draft, for the agent to read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal

from pydantic import BaseModel

Kind = Literal["read", "call", "tool", "check"]


class Step(BaseModel):
    kind: Kind
    title: str
    outcome: str = ""
    went_wrong: bool = False
    tokens_in: int | None = None
    tokens_out: int | None = None
    seconds: float | None = None
    """Empty while the step is under way."""

    def fail(self, outcome: object) -> None:
        self.outcome, self.went_wrong = str(outcome), True


class Trace:
    """Calls `on_step` as each step begins."""

    def __init__(self, on_step: Callable[[], object] = lambda: None) -> None:
        self.steps: list[Step] = []
        self._on_step = on_step

    @contextmanager
    def step(self, kind: Kind, title: str) -> Iterator[Step]:
        step, began = Step(kind=kind, title=title), monotonic()
        self.steps.append(step)
        self._on_step()
        try:
            yield step
        finally:
            step.seconds = round(monotonic() - began, 3)
