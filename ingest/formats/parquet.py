"""Parquet, with the columns that a CSV file may have. A row's number serves as its line."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..source.panics import quiet_panics
from ..tables import columns
from ..tables.layout import Layout, layout_of
from ..tables.reading import Names, read_table
from ..tables.roles import VALUE
from ..tables.sample import SAMPLE_ROWS, Sample
from ..tables.table import LINE, PIECE_ROWS, Piece, Table, limit_columns

_MAGIC = b"PAR1"
_LONGEST_SAMPLED_CELL = 200
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def recognises(document: Document) -> bool:
    """A damaged file is recognised too, so that reading it says what is wrong."""
    if not document.head_bytes.startswith(_MAGIC):
        return False
    try:
        with _local_file(document) as path:
            return _layout(document, path).holds_results
    except InputError:
        return True


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    with _local_file(document) as path:
        layout = _layout(document, path)
        yield from read_table(document, layout, partial(_table, document, path, layout), hints)


def _layout(document: Document, path: Path) -> Layout:
    first = _collect(_scan(path).head(SAMPLE_ROWS))
    limit_columns(document.source, first.width)
    cells = [_texts(column) for column in first]
    rows = [list(row) for row in zip(*cells, strict=True)]
    return layout_of(Sample(first.columns, rows), document.column_roles)


def _texts(column: pl.Series) -> list[str]:
    """Enough of a nested cell to tell a map from text."""
    if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Binary):
        return ["{}"] * len(column)
    if isinstance(column.dtype, pl.Datetime):
        column = column.dt.replace_time_zone(None)
    return column.cast(pl.String).str.head(_LONGEST_SAMPLED_CELL).fill_null("").to_list()


def _table(document: Document, path: Path, layout: Layout, names: Names) -> Table:
    selection = {}
    types = _scan(path).collect_schema().dtypes()
    for position, (name, dtype) in enumerate(zip(names, types, strict=True)):
        is_figure = layout.roles[position] == VALUE and not layout.is_long
        if name and is_figure and dtype.is_nested():
            selection[name] = pl.lit(None, pl.String)
        elif name:
            column = _plain(document.source, pl.nth(position), name, dtype)
            selection[name] = column.cast(pl.String) if is_figure else column
    piece_rows = PIECE_ROWS if layout.is_long else max(PIECE_ROWS // len(names), 1)
    pieces = partial(_pieces, path, selection, piece_rows)
    return Table(document.source, pieces, columns.is_export(layout.sample.header), decimal_mark=".")


@contextmanager
def _local_file(document: Document) -> Iterator[Path]:
    """The document as a file that polars can seek in; polars' complaints become InputError."""
    try:
        if document.path and document.path.is_file() and _starts_with_magic(document.path):
            yield document.path
            return
        with TemporaryDirectory() as folder:
            copy = Path(folder, "input.parquet")
            with document.open() as stream, copy.open("wb") as out:
                shutil.copyfileobj(stream, out)
            yield copy
    except _UNREADABLE as error:
        cause = str(error).partition("\n")[0]
        problem = f"is not readable Parquet ({cause}); it may be cut short or damaged"
        raise InputError(document.source, problem) from error


def _starts_with_magic(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)


def _collect(rows: pl.LazyFrame) -> pl.DataFrame:
    """polars panics at some kinds of damage."""
    with quiet_panics():
        return rows.collect()


def _plain(source: str, column: pl.Expr, name: str, dtype: pl.DataType) -> pl.Expr:
    """A column in a type whose cells print as the same table's CSV would have them."""
    if name in columns.JSON_COLUMNS and dtype.is_nested():
        texts = column.cast(pl.List(pl.String)) if name == "param_values" else column
        encoded = pl.struct(v=texts).struct.json_encode()
        return pl.when(column.is_not_null()).then(encoded.str.head(-1).str.slice(len('{"v":')))
    if dtype.is_nested() or dtype == pl.Duration:
        raise InputError(source, f"column {name} holds {dtype}; store plain text or numbers in it")
    if isinstance(dtype, pl.Datetime):
        return column.cast(pl.Datetime("us")).to_physical().cast(pl.Datetime("us"))
    return column if dtype.is_numeric() or dtype == pl.Boolean else column.cast(pl.String)


def _pieces(path: Path, selection: Mapping[str, pl.Expr], piece_rows: int) -> Iterator[Piece]:
    rows = _scan(path).select(**selection)
    row_text = pl.struct(*selection).struct.json_encode()
    for start in range(0, _collect(_scan(path).select(pl.len())).item(), piece_rows):
        cells = _collect(rows.slice(start, piece_rows))
        if cells.is_empty():
            return
        numbers = pl.int_range(start + 1, start + 1 + cells.height, dtype=pl.Int64)
        yield Piece(cells.with_columns(numbers.alias(LINE)), row_text)
