"""Tables whose rows are JSON objects, one to a line or in one array."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from ..errors import InputError
from ..source.decoding import clean, strip_log_marks
from ..source.document import Document
from ..source.jsontext import array_items, json_text, parse_value
from .layout import JSON_COLUMNS
from .table import (
    LINE,
    META,
    PROBLEM,
    SAMPLE_ROWS,
    TEXT,
    VALUE,
    Column,
    Table,
    limit_columns,
    piece_rows,
)

_Record = tuple[int, str, Any]  # its line, its text, and its value or the error of parsing it

_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_LINES_BEFORE_A_RECORD = 20


def json_table(document: Document, is_whole: bool = False) -> Table:
    """With a column for each key in the head or, as the last row may bring a new one, in all."""
    keys: dict[str, Any] = {}  # in the order in which they first appear
    kept: list[dict[str, Any]] = []
    for line, _, record in _records(document) if is_whole else _first_records(document):
        if not (record and isinstance(record, dict)):
            continue
        if len(kept) < SAMPLE_ROWS or not record.keys() <= keys.keys():
            keys |= record
            limit_columns(document, len(keys), line)
            kept.append(record)
    rows = [["" if row.get(key) is None else json_text(row[key]) for key in keys] for row in kept]
    return Table(document, list(keys), rows, partial(_pieces, document, list(keys)))


def _pieces(
    document: Document, keys: list[str], columns: Sequence[Column]
) -> Iterator[pl.DataFrame]:
    wanted = {keys[column.position]: column for column in columns}
    schema = dict.fromkeys([TEXT, PROBLEM, *(each.name for each in columns)], pl.String())
    records = _records(document)
    while chunk := list(islice(records, piece_rows(columns))):
        rows = [{LINE: line, TEXT: text, **_cells(record, wanted)} for line, text, record in chunk]
        yield pl.DataFrame(rows, schema=schema | {LINE: pl.Int64()})


def _cells(record: Any, wanted: dict[str, Column]) -> dict[str, str]:
    if not isinstance(record, dict):
        return {PROBLEM: record.problem if isinstance(record, InputError) else "not a JSON object"}
    cells = {}
    for key, value in record.items():
        if value is not None and (column := wanted.get(key)):
            if isinstance(value, dict | list) and column.role not in (*JSON_COLUMNS, VALUE, META):
                return {PROBLEM: f"{key} must be plain text or a number"}
            if isinstance(value, float) and column.role in ("commit_sha", "base_sha"):
                return {PROBLEM: f"{key} was read as a number; put it in quotes"}
            cells[column.name] = json_text(value)
    return cells


def _records(document: Document) -> Iterator[_Record]:
    if _ARRAY_OF_OBJECTS.match(document.head):
        return array_items(document.source, document.json_text)
    blocks = (
        strip_log_marks(clean(block.decode())).removesuffix("\n") for _, block in document.blocks()
    )
    return _parsed(line for block in blocks for line in block.split("\n"))


def _first_records(document: Document) -> Iterator[_Record]:
    if _ARRAY_OF_OBJECTS.match(document.head):
        with suppress(InputError):  # the head may end in the middle of a record
            yield from islice(array_items(document.source, document.head), SAMPLE_ROWS)
    elif '{"' in document.head:
        lines = strip_log_marks(document.head).split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
        opening = [line.strip() for line in lines[:_LINES_BEFORE_A_RECORD]]
        if "[" not in opening and any(line.startswith('{"') for line in opening):
            yield from _parsed(lines)


def _parsed(lines: Iterable[str]) -> Iterator[_Record]:
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield number, line, parse_value("", line)
        except InputError as error:
            yield number, line, error
