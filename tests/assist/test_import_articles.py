import io

import pytest
from django.core.management import CommandError, call_command

from triage.assist.knowledge.models import MAX_ARTICLE_LENGTH, Article

pytestmark = pytest.mark.django_db

CAFE = "---\ntitle: Café “crème”\nurl: https://example.com/cafe\n---\n\nIt costs £3.\n"


def load(folder, said=None):
    said = said or io.StringIO()
    call_command("import_articles", folder, stderr=said)
    return said.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "---\nTitle: 404\n---\n# Heading\nText", "404"),
        ("a.md", '+++\ntitle = "From Hugo"\nurl = "/a/"\n+++\nText', "From Hugo"),
        ("a.MD", "<!-- draft -->\n## The *heading*\nText", "The heading"),
        ("a.markdown", "---\nA rule above.\n\n---\nText", "A"),
        ("lost-card.md", "```\n# a comment\n```", "Lost card"),
        ("lost_card/index.md", "Text\n\n## Later", "Lost card"),
    ],
)
def test_a_title_comes_from_front_matter_a_heading_or_the_name(tmp_path, name, text, title):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    load(tmp_path)
    assert Article.objects.get().title == title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_come_from_windows(tmp_path, encoding):
    (tmp_path / "a.md").write_text(CAFE, encoding, newline="\r\n")
    load(tmp_path)
    assert Article.objects.values_list("title", "url", "body").get() == (
        "Café “crème”",
        "https://example.com/cafe",
        "It costs £3.",
    )


def test_a_second_run_changes_only_what_has_changed(tmp_path):
    for name in ("a.md", "b.md", "._a.md", "c.txt"):
        (tmp_path / name).write_text("Old")
    assert "2 added, 0 updated, 0 unchanged" in load(tmp_path)
    Article.objects.update(url="https://example.com/typed")
    (tmp_path / "b.md").write_text("New")
    assert "0 added, 1 updated, 1 unchanged" in load(tmp_path)
    assert list(Article.objects.values_list("passages__text", "url")) == [
        ("Old", "https://example.com/typed"),
        ("New", "https://example.com/typed"),
    ]


def test_bad_files_are_named_and_the_others_load(tmp_path):
    bad = {
        "empty.md": b"",
        "headings.md": b"# Only",
        "picture.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0",
        "long.md": b"a" * (MAX_ARTICLE_LENGTH + 1),
        "front.md": b"---\ntitle: Cards: lost\n---\nText",
        "url.md": b"---\nurl: ftp://example.com\n---\nText",
    }
    for name, content in (bad | {"good.md": b"Text"}).items():
        (tmp_path / name).write_bytes(content)
    said = io.StringIO()
    with pytest.raises(CommandError, match="not loaded: 6"):
        load(tmp_path, said)
    assert {line.partition(":")[0] for line in said.getvalue().splitlines()} == {*bad, "Articles"}
    assert Article.objects.get().title == "Good"


def test_a_wrong_folder_is_refused(tmp_path):
    with pytest.raises(CommandError, match="has no files"):
        load(tmp_path)
    with pytest.raises(CommandError, match="not a folder"):
        load(tmp_path / "missing")
