"""Finds a tool's text output inside a CI log."""

import re
from pathlib import PurePath

from benchhouse.errors import InputError
from benchhouse.ingest.decoding import strip_log_marks
from benchhouse.ingest.document import HEAD_SIZE, PAGE_LIMIT, Document

Lines = list[tuple[int, str]]  # each with its number

_LOG_SUFFIXES = ("", ".log", ".out", ".txt")


def tidy_lines(document: Document) -> Lines:
    """The lines without indentation, or the hard spaces that come with a copy from a web page."""
    return [(number, text.replace("\xa0", " ").strip()) for number, text in document.log_lines()]


def log_has(document: Document, signature: re.Pattern[str]) -> bool:
    """Look in the head and, as a long build can fill that, in the rest of what may be a log."""
    if signature.search(strip_log_marks(document.head)):
        return True
    if len(document.head_bytes) < HEAD_SIZE or PurePath(document.name).suffix not in _LOG_SUFFIXES:
        return False
    try:
        return bool(signature.search(strip_log_marks(document.text(limit=PAGE_LIMIT))))
    except InputError:
        return False
