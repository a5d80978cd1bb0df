import hashlib
from typing import Any


def storable(text: str) -> str:
    """Drops NUL and replaces half an emoji, neither of which PostgreSQL can hold."""
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable_json(value: Any) -> Any:
    match value:
        case str():
            return storable(value)
        case list():
            return [storable_json(item) for item in value]
        case dict():
            return {storable(key): storable_json(item) for key, item in value.items()}
        case _:
            return value


def text_digest(text: str) -> str:
    """The same for copies of a text that differ only in case or spacing."""
    return hashlib.sha256(" ".join(text.casefold().split()).encode()).hexdigest()[:32]
