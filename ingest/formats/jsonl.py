"""JSON Lines: one result to a line, under the column names of the `results` view."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

import polars as pl

from ..batch import Batch, Reject
from ..errors import InputError
from ..hints import Hints
from ..source.decoding import strip_log_marks
from ..source.document import Document
from ..source.jsontext import parse_value
from ..tables import columns
from ..tables.long import read_long
from ..tables.table import LINE, PIECE_ROWS, TEXT, Piece, Table

_SAMPLE_LINES = 20


def recognises(document: Document) -> bool:
    header = _header(document)
    is_array = "[" in map(str.strip, _first_lines(document))  # which may have an item to a line
    return not is_array and columns.is_long(header) and not columns.is_other_view(header)


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    header = _header(document)
    names = columns.long_names(document.source, header)
    table = Table(
        document.source, partial(_pieces, document), columns.is_export(header), decimal_mark="."
    )
    table.warnings.extend(columns.ignored_note(document.source, header, names))
    yield from read_long(table, hints, columns.partition_values(document.path))


def _first_lines(document: Document) -> list[str]:
    return strip_log_marks(document.head).split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]


def _header(document: Document) -> list[str]:
    """The keys of the first object that could be a result, or else of the first object."""
    headers = []
    for line in _first_lines(document):
        try:
            record = parse_value(document.source, line)
        except InputError:
            continue
        if isinstance(record, dict):
            headers.append(list(record))
    return max(headers, key=columns.is_long, default=[])


def _pieces(document: Document) -> Iterator[Piece]:
    lines = ((number, line) for number, line in document.log_lines() if line.strip())
    while chunk := list(islice(lines, PIECE_ROWS)):
        rows, rejects = [], []
        for number, line in chunk:
            try:
                rows.append({LINE: number, TEXT: line, **_cells(document.source, line)})
            except InputError as error:
                rejects.append(Reject(document.source, number, line, error.problem))
        names = {name for row in rows for name in row}
        schema = dict.fromkeys(names, pl.String()) | {LINE: pl.Int64()}
        yield Piece(pl.DataFrame(rows, schema=schema), pl.col(TEXT), rejects)


def _cells(source: str, line: str) -> dict[str, str | None]:
    record = parse_value(source, line)
    if not isinstance(record, dict):
        raise InputError(source, "not a JSON object")
    cells: dict[str, str | None] = {}
    for name, value in zip(_names(source, tuple(record)), record.values(), strict=True):
        if name is None:
            continue
        if isinstance(value, dict | list) and name not in columns.JSON_COLUMNS:
            raise InputError(source, f"{name} must be plain text or a number")
        if isinstance(value, float) and name.endswith("_sha"):
            raise InputError(source, f"{name} was read as a number; put it in quotes")
        cells[name] = value if value is None or isinstance(value, str) else json.dumps(value)
    return cells


@lru_cache(maxsize=64)
def _names(source: str, keys: tuple[str, ...]) -> list[str | None]:
    names = columns.known_names(keys)
    columns.refuse_repeated(source, names, None)
    return names
