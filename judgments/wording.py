"""Turns a state or a question's wording, which may be any JSON value, into plain text."""

from collections.abc import Iterator


def plain_text(value: object, separator: str = "\n") -> str:
    """An object becomes "name: value" parts and an array its items, joined by `separator`."""
    return separator.join(_parts(value))


def _parts(value: object) -> Iterator[str]:
    # A stack, because a state may be nested more deeply than Python can recurse.
    pending: list[tuple[str, object]] = [("", value)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending.extend((readable(str(key)), item) for key, item in reversed(value.items()))
        elif isinstance(value, list | tuple):
            pending.extend((name, item) for item in reversed(value))
        elif value is not None and (text := str(value).strip()):
            yield f"{name}: {text}" if name else text


def readable(key: str) -> str:
    return key.replace("_", " ").strip()
