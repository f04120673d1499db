"""Users' text as text: nothing in it may format, link, mention or act."""

import re

ZERO_WIDTH_SPACE = "\u200b"

_LINE_BREAKS = re.compile(r"\s*[\t\n\r\u2028\u2029]\s*")
# Control codes, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word is never emphasis, and test names are full of them.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;"})
# The places in a URL, an issue reference or an :emoji: at which a break defuses it.
_AUTOLINK = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=#)(?=\d)|(?<=GH-)", re.IGNORECASE)


def one_line(text: str) -> str:
    """The text on one line, with anything that a terminal would act on spelled out."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _LINE_BREAKS.sub(" ", text))


def escape_markdown(text: str) -> str:
    """The text for a Markdown line or table cell: no markup, HTML or @mention takes effect."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text)).translate(_MARKDOWN_ENTITIES)


def unlinked(text: str) -> str:
    """The text with invisible breaks where GitHub or Slack would make a link or an emoji of it."""
    return _AUTOLINK.sub(ZERO_WIDTH_SPACE, text)


def shortened(text: str, longest: int) -> str:
    """Both ends are kept, as a test's parameters come last."""
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[-(longest // 2) :]}"
