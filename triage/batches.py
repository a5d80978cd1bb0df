"""Long work is done in short steps, so that it holds up neither other chores nor other writers."""

import time
from collections.abc import Callable

# SQLite's waiting writers poll for the lock, and would never find it free.
PAUSE_SECONDS = 0.03


def repeat(step: Callable[[], object], *, seconds: float, pause: float = PAUSE_SECONDS) -> None:
    """One turn of a chore: until its time is up, or `step` says that no more should follow."""
    turn_ends = time.monotonic() + seconds
    while step() and time.monotonic() < turn_ends:
        time.sleep(pause)
