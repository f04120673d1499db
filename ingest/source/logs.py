"""Finds a tool's output inside a CI log."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

from ..errors import InputError
from .decoding import strip_log_marks
from .document import Document
from .limits import MOST_LOG_LINES, PAGE_LIMIT

Lines = list[tuple[int, str]]  # each with its number

_LOG_SUFFIXES = ("", ".log", ".out", ".txt")
_JSON_OPENING = re.compile(r'[{\[]$|\{"|\[\{')


def tidy_lines(document: Document) -> Lines:
    """The lines without indentation, or the hard spaces that come with a copy from a web page."""
    text = strip_log_marks(document.text(most_lines=MOST_LOG_LINES)).replace("\xa0", " ")
    return list(enumerate(map(str.strip, text.split("\n")), start=1))


def searched_text(document: Document) -> str:
    """The head or, as a long build can fill that, the whole of what may be a log."""
    if PurePath(document.name).suffix in _LOG_SUFFIXES:
        with suppress(InputError):
            return strip_log_marks(document.text(PAGE_LIMIT, MOST_LOG_LINES))
    return strip_log_marks(document.head)


def json_blocks(document: Document) -> Iterator[tuple[int, str]]:
    """What may be JSON in a log, with its first line: one line, or a block that is indented."""
    lines = searched_text(document).split("\n")
    start = None
    for at, line in enumerate(map(str.rstrip, lines)):
        if _JSON_OPENING.match(line):
            start = at
        if start is not None and line.endswith(("}", "]")) and (at == start or line[0] in "}]"):
            yield start + 1, "\n".join(lines[start : at + 1])
            start = None
