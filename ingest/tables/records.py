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
from .layout import JSON_COLUMNS, meaning_of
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
    header: list[str] = []
    places: dict[str, int] = {}  # of each key in the header
    kept: list[dict[str, Any]] = []
    for line, _, record in _records(document) if is_whole else _first_records(document):
        if not isinstance(record, dict):
            continue
        if is_new := not record.keys() <= places.keys():
            limit_columns(document, len(places.keys() | record.keys()), line)
            _place_keys(list(record), header, places)
        if record and (is_new or len(kept) < SAMPLE_ROWS):
            kept.append(record)
    placed = ({places[k]: v for k, v in record.items() if v is not None} for record in kept)
    rows = [[json_text(each.get(at, "")) for at in range(len(header))] for each in placed]
    return Table(document, header, rows, partial(_pieces, document, places))


def _place_keys(keys: list[str], header: list[str], places: dict[str, int]) -> None:
    """Rows may spell a key differently, as `name` in one and `test_id` in the next."""
    taken = {places.get(key) for key in keys}
    free = {meaning_of(name): at for at, name in enumerate(header) if at not in taken}
    for key in (key for key in keys if key not in places):
        places[key] = free.pop(meaning_of(key), len(header))
        header += [key] * (places[key] == len(header))


def _pieces(
    document: Document, places: dict[str, int], columns: Sequence[Column]
) -> Iterator[pl.DataFrame]:
    at_place = {column.position: column for column in columns}
    wanted = {key: at_place[at] for key, at in places.items() if at in at_place}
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
