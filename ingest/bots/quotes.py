"""Tells what a comment says from what it quotes: a reply may repeat a bot's whole comment."""

import re


def search_unquoted(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match on a line that does not begin with Markdown's `>`."""
    position = 0
    while match := pattern.search(text, position):
        line_start = text.rfind("\n", 0, match.start()) + 1
        if not text[line_start : match.start()].lstrip().startswith(">"):
            return match
        position = text.find("\n", match.end()) + 1 or len(text)
    return None
