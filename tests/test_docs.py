import re
from pathlib import Path

import pytest
from django.core.management import get_commands
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def read(path):
    return (ROOT / path).read_text("utf-8")


def relative_links(page):
    html = MarkdownIt().enable("table").render(read(page))
    return [link for link in re.findall(r' (?:href|src)="([^"]*)"', html) if "://" not in link]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"<h\d>(.*)</h\d>", MarkdownIt().render(read(page)))
    return {re.sub(r"<.*?>|[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def first_column(pattern):
    """What the tables of docs/settings.md describe."""
    cells = re.findall(r"^\| (`.*?`) \|", read("docs/settings.md"), re.MULTILINE)
    return {name for cell in cells for name in re.findall(pattern, cell)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    assert [link for link in relative_links(page) if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    assert pages - set(relative_links("README.md")) == set()


def test_the_settings_page_has_every_variable_and_no_other():
    ours = re.findall(r'\b(?:env|environ)\.\w+\(\s*"(\w+)"', read("triage/settings.py"))
    for_compose = re.findall(r"\$\{(\w+)", read("docker-compose.yml"))
    assert first_column(r"`([A-Z_]+)`") == {*ours, *for_compose}


def test_the_settings_page_has_every_command_and_none_that_is_gone():
    commands = get_commands()
    ours = {name for name, app in commands.items() if app.startswith("triage")}
    described = first_column(r"`([a-z_]+)[ `]")
    assert ours - described == set()
    assert described - set(commands) == set()
