"""The text of an HTML mail."""

# mypy: disable-error-code="import-untyped"

import re

from inscriptis import get_text
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from inscriptis.model.tag import CustomHtmlTagHandlerMapping
from inscriptis.model.tag.list_tag import li_start_handler

from triage.text import storable

MAX_HTML = 2 * 1024 * 1024
TABLE_TAGS = ("table", "tr", "td", "th")
# The parser drops what follows the end of the page, and what lies within 255 unclosed tags.
HAZARDS = re.compile(r"</(html|body)\s*>|</?(font|span|b|i|u)(\s[^<>]*)?>", re.IGNORECASE)
# It drops text without a word, so a last character of our own shows whether it read to the end.
END = "\ue000"
# A pasted screenshot may be megabytes of the HTML, ahead of the words.
PICTURE = re.compile(r";base64,[\w+/=\r\n]+")


def read_html(html: str) -> tuple[str, bool]:
    """Its text, and whether that is all of it."""
    html = PICTURE.sub("", html)
    text = get_text(f"{HAZARDS.sub('', html[:MAX_HTML])}<p>{END}", _config()).rstrip()
    is_whole = len(html) <= MAX_HTML and text.endswith(END)
    lines = storable(text).removesuffix(END).splitlines()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)), is_whole


def _config() -> ParserConfig:
    """Mail is laid out with tables and margins, which would become columns and padding."""
    strict = CSS_PROFILES["strict"]
    css = strict | dict.fromkeys([*TABLE_TAGS, "ul", "ol"], strict["div"])
    # An item's own number may have thousands of digits, which every later item would repeat.
    items = {"li": lambda state, attributes: li_start_handler(state, {})}
    plain = CustomHtmlTagHandlerMapping(
        start_tag_mapping=dict.fromkeys(TABLE_TAGS, lambda state, attributes: None) | items,
        end_tag_mapping=dict.fromkeys(TABLE_TAGS, lambda state: None),
    )
    config = ParserConfig(css=css, custom_html_tag_handler_mapping=plain)
    config.attribute_handler.attribute_mapping = {}
    return config
