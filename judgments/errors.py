"""Every failure that a backend reports. `str(error)` never holds a state's text or a key."""


class JudgmentError(Exception):
    """The root of the tree.

    `detail` has a server's own words. They may quote the state, so keep them out of logs.
    """

    def __init__(
        self,
        message: str,
        *,
        detail: str = "",
        status: int | None = None,
        request_id: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.detail = detail
        self.status = status
        self.request_id = request_id
        self.retry_after = retry_after


class InvalidRequest(JudgmentError, ValueError):
    """The state or the questions cannot be judged as they are."""


class InvalidAnswer(JudgmentError):
    """The backend answered, but not what it was asked."""


class AccessDenied(JudgmentError):
    """The address, key or credit is wrong. Every call fails until someone fixes that."""


class BackendUnavailable(JudgmentError):
    """A passing failure, worth another try."""
