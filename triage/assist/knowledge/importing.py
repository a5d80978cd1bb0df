"""Loads a folder of Markdown files as articles. A file's path in the folder identifies it."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import yaml
from django.core.exceptions import ValidationError
from django.db import transaction

from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.markdown import first_heading
from triage.assist.knowledge.models import MAX_ARTICLE_LENGTH, MAX_TITLE_LENGTH, Article
from triage.errors import Refused
from triage.locks import take_turns
from triage.tables import encoding_of, is_undecoded
from triage.text import storable

SUFFIXES = (".md", ".markdown")
MAX_FILES = 5000
MAX_BYTES = 4 * MAX_ARTICLE_LENGTH
TOO_LONG = f"It is over the limit of {MAX_ARTICLE_LENGTH:,} characters. Split it."
NOT_TEXT = "It is not text in one encoding. Save it as UTF-8."

Outcome = Literal["added", "updated", "unchanged"]

# Without a key first, three dashes are only a rule.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\s)*+[\w\"'-]+ *[:=])((?s:.*?))^(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
_COMMENT = re.compile(r"^<!--(?:(?!<!--).)*?-->", re.MULTILINE | re.DOTALL)


def markdown_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise Refused(f"{folder} is not a folder.")
    files = sorted(_files_in(folder))
    if not files:
        raise Refused(f"{folder} has no files that end in {' or '.join(SUFFIXES)}.")
    if len(files) > MAX_FILES:
        raise Refused(f"{folder} has {len(files):,} Markdown files. The limit is {MAX_FILES:,}.")
    return files


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not is_hidden and not path.is_dir():
            yield path


def name_of(path: Path, folder: Path) -> str:
    """The same on every system, though macOS spells accents in two characters."""
    return unicodedata.normalize("NFC", storable(path.relative_to(folder).as_posix()))


def import_article(*, path: Path, folder: Path) -> Outcome:
    """An address that was typed in the admin stays, unless the file gives one."""
    name = name_of(path, folder)
    front, body = _split_front_matter(_read(path))
    title = _field(front, "title") or first_heading(body) or _title_from(name)
    fields = {"title": " ".join(title.split())[:MAX_TITLE_LENGTH], "body": body}
    # Site generators keep a path under this key, which is no use to a customer.
    if "://" in (url := _field(front, "url")):
        fields["url"] = url
    return _store(name, fields)


@transaction.atomic
def _store(name: str, fields: dict[str, str]) -> Outcome:
    take_turns("articles")
    article = Article.objects.filter(file=name).first() or Article(file=name)
    if all(getattr(article, field) == value for field, value in fields.items()):
        return "unchanged"
    outcome: Outcome = "updated" if article.pk else "added"
    for field, value in fields.items():
        setattr(article, field, value)
    try:
        article.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refused(f"{field}: {messages[0]}") from None
    save_article(article=article)
    return outcome


def _read(path: Path) -> str:
    if not path.is_file():
        raise Refused("It is not a plain file.")
    if path.stat().st_size > MAX_BYTES:
        raise Refused(TOO_LONG)
    try:
        text = path.read_text(encoding_of(path), "surrogateescape")
    except UnicodeError:
        raise Refused(NOT_TEXT) from None
    if "\0" in text.rstrip("\0") or is_undecoded(text):
        raise Refused(NOT_TEXT)
    if len(text) > MAX_ARTICLE_LENGTH:
        raise Refused(TOO_LONG)
    return text.replace("\ufeff", "").rstrip("\0\x1a").strip()


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    front: Any = {}
    if found := _FRONT_MATTER.match(text):
        is_toml, text = found[1] == "+++", text[found.end() :]
        try:
            # This loader makes only strings, so a title such as "No" or "404" stays as typed.
            front = tomllib.loads(found[2]) if is_toml else yaml.load(found[2], yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, RecursionError):
            front = None
        if not isinstance(front, dict):
            raise Refused("Its front matter cannot be read. Quote any value with a colon.")
    # A comment is a note among authors, and must not reach a customer.
    if not (body := _COMMENT.sub("", text).strip()):
        raise Refused("It has no text.")
    return {key.lower(): value for key, value in front.items()}, body


def _field(front: dict[str, Any], key: str) -> str:
    value = front.get(key)
    return storable(value).strip() if isinstance(value, str) else ""


def _title_from(name: str) -> str:
    """“cards/lost-card.md” and “lost_card/index.md” are both “Lost card”."""
    path = Path(name)
    stem = path.parent.name if path.stem.lower() in ("index", "_index", "readme") else ""
    words = re.sub(r"_|-(?!\d)", " ", stem or path.stem).strip()
    return words[:1].upper() + words[1:]
