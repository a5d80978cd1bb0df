import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


@pytest.mark.models
def test_the_examples_print_what_their_comments_say(local, monkeypatch, capsys):
    monkeypatch.setattr("judgments.LocalBackend", lambda: local)  # Its models are already loaded.
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    exec(code, {})
    assert promised
    assert capsys.readouterr().out.splitlines() == promised
