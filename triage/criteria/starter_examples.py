"""The model-written examples that teach the starter criteria."""

import json
from pathlib import Path

FOLDER = Path(__file__).with_name("examples")


def read_starter_examples() -> list[tuple[str, dict[str, str]]]:
    """Each text, with its outcome for each criterion."""
    files = sorted(FOLDER.glob("*.jsonl"))
    return [_example(line) for file in files for line in file.read_bytes().splitlines()]


def _example(line: bytes) -> tuple[str, dict[str, str]]:
    text, _language, department, is_urgent, frustration, is_spam = json.loads(line)
    fits = department != "none"
    answers = {
        "department_applies": json.dumps(fits),
        "is_urgent": json.dumps(is_urgent),
        "frustration": str(frustration),
        "is_spam": json.dumps(is_spam),
    }
    return text, {"department": department, **answers} if fits else answers
