"""How any feature says no. Pages, the API and commands each show these in their own way."""


class Refused(Exception):
    """The input is wrong. The message says what to do, in words for the person who sent it."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Conflict(Refused):
    """The input was fine, but someone else got there first."""


class Forbidden(Refused):
    """The actor may see the thing, and may not do this to it."""
