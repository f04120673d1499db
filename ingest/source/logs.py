"""Finds a tool's text output inside a CI log."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from ..errors import InputError
from .decoding import strip_log_marks
from .document import HEAD_SIZE, Document
from .limits import MOST_LOG_LINES, PAGE_LIMIT

Lines = list[tuple[int, str]]  # each with its number

_LOG_SUFFIXES = ("", ".log", ".out", ".txt")
_JSON_OPENING = re.compile(r'[{\[]$|\{"|\[\{')


def tidy_lines(document: Document) -> Lines:
    """The lines without indentation, or the hard spaces that come with a copy from a web page."""
    return [(number, text.replace("\xa0", " ").strip()) for number, text in document.log_lines()]


def json_blocks(document: Document) -> Iterator[tuple[int, str]]:
    """What may be JSON in a log, with its first line: one line, or a block that is indented."""
    if len(document.head_bytes) == HEAD_SIZE and not _is_named_as_log(document):
        return
    try:
        lines = strip_log_marks(document.text(PAGE_LIMIT, MOST_LOG_LINES)).split("\n")
    except InputError:
        return
    start = None
    for at, line in enumerate(map(str.rstrip, lines)):
        if _JSON_OPENING.match(line):
            start = at
        if start is not None and line.endswith(("}", "]")) and (at == start or line[0] in "}]"):
            yield start + 1, "\n".join(lines[start : at + 1])
            start = None


def log_has(document: Document, signature: re.Pattern[str]) -> bool:
    """Look in the head and, as a long build can fill that, in the rest of what may be a log."""
    if signature.search(strip_log_marks(document.head)):
        return True
    if len(document.head_bytes) < HEAD_SIZE or not _is_named_as_log(document):
        return False
    try:
        return bool(signature.search(strip_log_marks(document.text(PAGE_LIMIT, MOST_LOG_LINES))))
    except InputError:
        return False


def _is_named_as_log(document: Document) -> bool:
    return PurePath(document.name).suffix in _LOG_SUFFIXES
