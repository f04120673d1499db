"""A table's cell as GitHub shows it, so that a comment and its saved page name the same tests."""

import html
import re

_CODE = re.compile(r"(`+)(.*?)\1")
_STRONG = re.compile(r"\*\*(.+)\*\*")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,30};")


def rendered(cell: str) -> str:
    """Underscores and asterisks stay, as no bot means emphasis by those in a test's name."""
    cell = cell.strip()
    if strong := _STRONG.fullmatch(cell):
        cell = strong[1]
    if cell.startswith("`") and (code := _CODE.fullmatch(cell)):
        return code[2].strip().replace("\\|", "|")  # the one escape that a table undoes in code
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), cell.strip("`"))
