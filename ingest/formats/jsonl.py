"""JSON Lines, or one JSON array: an object to a row, with the columns that a CSV file may have."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

import polars as pl

from ..batch import Batch, Reject
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..tables.columns import COLUMNS, JSON_COLUMNS, is_export
from ..tables.layout import Layout, layout_of
from ..tables.reading import Names, read_table
from ..tables.records import Record, cell_text, first_records, records, sample_of
from ..tables.roles import VALUE, assign_roles
from ..tables.sample import Sample
from ..tables.table import LINE, PIECE_ROWS, TEXT, Piece, Table, limit_columns

_SHAPES_TRIED = 20


def recognises(document: Document) -> bool:
    return _first_layout(document).holds_results


def has_run_columns(document: Document) -> bool:
    """Whether the rows name their own commit or time, as those of one run's report do not."""
    layout = _first_layout(document)
    return layout.holds_results and layout.is_placed


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    layout = _first_layout(document)
    if not layout.is_long:  # a metric may be new in the last row
        layout = layout_of(sample_of(records(document)), document.column_roles)
    if not layout.roles:
        raise InputError(document.source, "holds no JSON objects; write one for each result")

    def open_table(names: Names) -> Table:
        pieces = partial(_pieces, document, layout, names)
        return Table(document.source, pieces, is_export(layout.sample.header), decimal_mark=".")

    yield from read_table(document, layout, open_table, hints)


def _first_layout(document: Document) -> Layout:
    """Rows may spell their keys differently, so one that is a whole result sets the header."""
    first = first_records(document)
    limit_columns(document.source, max((len(each.fields) for each in first), default=0))
    for keys in islice(dict.fromkeys(tuple(each.fields) for each in first), _SHAPES_TRIED):
        alike = (each for each in first if tuple(each.fields) == keys)
        if (layout := layout_of(sample_of(alike), document.column_roles)).is_long:
            return layout
    return layout_of(sample_of(first), document.column_roles)


def _pieces(document: Document, layout: Layout, names: Names) -> Iterator[Piece]:
    known = dict(zip(layout.sample.header, names, strict=True))
    may_nest = set(JSON_COLUMNS)
    if not layout.is_long:  # there, a nested value is one more that is not a figure
        may_nest.update(str(names[at]) for at in layout.positions(VALUE))

    @lru_cache(maxsize=64)
    def names_of(keys: tuple[str, ...]) -> list[str | None]:
        """A key that the header lacks has its usual role, unless the row has that already."""
        taken = {known.get(key) for key in keys}
        usual = assign_roles(Sample(list(keys), []), document.column_roles)
        return [
            known.get(key, role if layout.is_long and role in COLUMNS - taken else None)
            for key, role in zip(keys, usual, strict=True)
        ]

    found = records(document)
    piece_rows = PIECE_ROWS if layout.is_long else max(PIECE_ROWS // len(names), 1)
    while chunk := list(islice(found, piece_rows)):
        rows, rejects = [], []
        for record in chunk:
            try:
                cells = _cells(record, names_of(tuple(record.fields)), may_nest)
                rows.append({LINE: record.line, TEXT: record.text, **cells})
            except ValueError as error:
                rejects.append(Reject(document.source, record.line, record.text, str(error)))
        columns = {TEXT, *filter(None, names), *(name for row in rows for name in row)}
        schema = dict.fromkeys(columns, pl.String()) | {LINE: pl.Int64()}
        yield Piece(pl.DataFrame(rows, schema=schema), pl.col(TEXT), rejects)


def _cells(record: Record, names: Names, may_nest: set[str]) -> dict[str, str | None]:
    if record.problem:
        raise ValueError(record.problem)
    cells: dict[str, str | None] = {}
    for name, value in zip(names, record.fields.values(), strict=True):
        if name is None:
            continue
        if isinstance(value, dict | list) and name not in may_nest:
            raise ValueError(f"{name} must be plain text or a number")
        if isinstance(value, float) and name.endswith("_sha"):
            raise ValueError(f"{name} was read as a number; put it in quotes")
        cells[name] = cell_text(value)
    return cells
