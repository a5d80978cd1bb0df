import hashlib
import math
from typing import Any

# pydantic cannot write back what is much deeper.
MAX_JSON_DEPTH = 64


def storable(text: str) -> str:
    """Drops NUL and replaces half an emoji, neither of which PostgreSQL can hold."""
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable_json(value: Any, levels: int = MAX_JSON_DEPTH) -> Any:
    """Python reads 1e999 as infinity, which JSON cannot say. It becomes null."""
    match value:
        case str():
            return storable(value)
        case float() if not math.isfinite(value):
            return None
        case list() | dict() if not levels:
            raise RecursionError(f"it is nested deeper than {MAX_JSON_DEPTH} levels.")
        case list():
            return [storable_json(item, levels - 1) for item in value]
        case dict():
            return {storable(key): storable_json(item, levels - 1) for key, item in value.items()}
        case _:
            return value


def text_digest(text: str) -> str:
    """The same for copies of a text that differ only in case or spacing."""
    return hashlib.sha256(" ".join(text.casefold().split()).encode()).hexdigest()[:32]
