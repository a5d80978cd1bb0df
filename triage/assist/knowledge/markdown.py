"""Reads an article's Markdown, as a page and as passages of plain text."""

import textwrap
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from triage.errors import Refused

DEEPEST = 20
PASSAGE_LENGTH = 600
# A list or a paragraph stays whole up to here, since half of the steps are no answer.
LONGEST_PASSAGE = 2000

# This preset has tables, shows HTML as text and refuses `javascript:` links. An image becomes
# a link, because pages load nothing from other sites.
_markdown = MarkdownIt("js-default").disable("image")


def as_html(body: str, *, title: str) -> str:
    """Without an opening heading that only repeats the title."""
    blocks = _blocks(body)
    if blocks and blocks[0].type == "heading" and _plain(blocks[0]) == title:
        del blocks[0]
    tokens = [token for block in blocks for token in block.to_tokens()]
    return str(_markdown.renderer.render(tokens, _markdown.options, {}))


def first_heading(body: str) -> str:
    """The heading that the text opens with, or else its first of the top level."""
    blocks = _blocks(body)
    titles = (each for each in blocks if each.tag == "h1" or each is blocks[0])
    return next((_plain(each) for each in titles if each.type == "heading"), "")


def passages_in(body: str) -> list[tuple[str, str]]:
    """Each passage's heading and text."""
    passages: list[tuple[str, str]] = []
    heading, room = "", 0
    for block in _blocks(body):
        if block.type == "heading":
            heading, room = _plain(block), 0
            continue
        for piece in _pieces(_plain(block).strip()):
            if len(piece) < room:
                passages[-1] = (heading, f"{passages[-1][1]}\n\n{piece}")
            else:
                passages.append((heading, piece))
            # A line that ends in a colon belongs with what follows it.
            room = LONGEST_PASSAGE if piece.endswith(":") else PASSAGE_LENGTH
            room -= len(passages[-1][1])
    return passages


def _blocks(body: str) -> list[SyntaxTreeNode]:
    tokens = _markdown.parse(body)
    # The parser limits the nesting of blocks only, and a tree of any depth overflows the stack.
    if any(each.level > DEEPEST for token in tokens for each in token.children or ()):
        raise Refused(f"The article nests emphasis more than {DEEPEST} deep.", field="body")
    return SyntaxTreeNode(tokens).children


def _pieces(text: str) -> list[str]:
    return textwrap.wrap(text, LONGEST_PASSAGE, replace_whitespace=False, break_on_hyphens=False)


def _plain(node: SyntaxTreeNode) -> str:
    parts = [_plain(child) for child in node.children]
    match node.type:
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "link":
            label, address = "".join(parts), str(node.attrs["href"])
            is_useful = address.startswith(("http://", "https://")) and address != label
            return f"{label} ({address})" if is_useful else label
        case "bullet_list" | "ordered_list":
            return "\n".join(_items(node, parts))
        case "tr":
            return " | ".join(parts)
        case "list_item" | "blockquote" | "table" | "thead" | "tbody":
            return "\n".join(parts)
        case _:
            return "".join(parts) if parts else node.content


def _items(node: SyntaxTreeNode, texts: list[str]) -> Iterator[str]:
    for number, text in enumerate(texts, start=int(node.attrs.get("start", 1))):
        mark = f"{number}." if node.type == "ordered_list" else "-"
        yield f"{mark} " + text.strip().replace("\n", "\n   ")
