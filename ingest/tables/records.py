"""Rows that are JSON objects, one to a line or in one array."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ..errors import InputError
from ..source.blocks import line_blocks
from ..source.decoding import decode, strip_log_marks
from ..source.document import Document
from ..source.jsontext import array_items, parse_value
from .sample import SAMPLE_ROWS, Sample

_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_LINES_BEFORE_A_RECORD = 20
_MOST_KEYS = 10_000


class Record(NamedTuple):
    line: int
    text: str
    fields: dict[str, Any]
    problem: str | None = None


def records(document: Document) -> Iterator[Record]:
    if _ARRAY_OF_OBJECTS.match(document.head):
        return (_record(*item) for item in array_items(document.source, document.text()))
    blocks = (decode(block).removesuffix("\n") for block in line_blocks(document))
    return _line_records(line for block in blocks for line in strip_log_marks(block).split("\n"))


def first_records(document: Document) -> list[Record]:
    """The good records in the head, which may end in the middle of one."""
    found: list[Record] = []
    if _ARRAY_OF_OBJECTS.match(document.head):
        with suppress(InputError):
            for item in islice(array_items(document.source, document.head), SAMPLE_ROWS):
                found.append(_record(*item))
    elif "{" in document.head:
        lines = strip_log_marks(document.head).split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
        if any(line.lstrip().startswith('{"') for line in lines[:_LINES_BEFORE_A_RECORD]):
            is_in_array = "[" in map(str.strip, lines[:_LINES_BEFORE_A_RECORD])
            found = [] if is_in_array else list(_line_records(lines))
    return [record for record in found if record.fields]


def sample_of(found: Iterable[Record]) -> Sample:
    """The first records, and each later one that has a new key, as the rows of one table."""
    keys: dict[str, None] = {}
    kept: list[dict[str, Any]] = []
    for record in found:
        is_new = not record.fields.keys() <= keys.keys() and len(keys) < _MOST_KEYS
        if record.fields and (is_new or len(kept) < SAMPLE_ROWS):
            keys |= dict.fromkeys(record.fields)
            kept.append(record.fields)
    return Sample(list(keys), [[cell_text(each.get(key)) or "" for key in keys] for each in kept])


def cell_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _line_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield _record(number, line, parse_value("", line))
        except InputError as error:
            yield Record(number, line, {}, error.problem)


def _record(line: int, text: str, value: Any) -> Record:
    if isinstance(value, dict):
        return Record(line, text, value)
    return Record(line, text, {}, "not a JSON object")
