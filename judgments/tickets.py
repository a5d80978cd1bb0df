"""The part of a ticket that a backend is asked about."""


def ticket_state(subject: str, body: str) -> str:
    return f"{subject.strip()}\n\n{body.strip()}".strip()[:2000]
