"""Parquet, with the columns that a CSV file may have. A row's number serves as its line."""

import faulthandler
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import polars as pl

from ..batch import Batch
from ..errors import InputError
from ..source.document import Document
from ..tables.layout import JSON_COLUMNS, holds_results, laid_out
from ..tables.reading import read_table
from ..tables.table import LINE, SAMPLE_ROWS, Column, Table, piece_rows

_MAGIC = b"PAR1"
_LONGEST_SAMPLED_CELL = 200
_STDERR = 2
_REDIRECTION = threading.Lock()
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def recognises(document: Document) -> bool:
    """A damaged file is recognised too, so that reading it says what is wrong."""
    if not document.head_bytes.startswith(_MAGIC):
        return False
    try:
        with _table(document) as table:
            return holds_results(table)
    except InputError:
        return True


def read(document: Document) -> Iterator[Batch]:
    document.encoding, document.is_damaged = "ascii", False  # none of its bytes is decoded here
    with _table(document) as table:
        yield from read_table(table)


@contextmanager
def _table(document: Document) -> Iterator[Table]:
    """polars needs a file that it can seek in. Its complaints become InputError."""
    try:
        with TemporaryDirectory() as folder:
            if (path := document.path) is None or document.is_compressed:
                path = Path(folder, "input.parquet")
                with document.open() as stream, path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            rows = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
            first = _collect(rows.head(SAMPLE_ROWS))
            sample = list(zip(*map(_texts, first), strict=True))
            yield laid_out(Table(document, first.columns, sample, partial(_pieces, document, rows)))
    except _UNREADABLE as error:
        cause = str(error).partition("\n")[0]
        problem = f"is not readable Parquet ({cause}); it may be cut short or damaged"
        raise document.error(problem) from error


def _texts(column: pl.Series) -> list[str]:
    """Enough of a nested cell to tell a map from text."""
    if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Binary):
        return ["{}"] * len(column)
    if isinstance(column.dtype, pl.Datetime):
        column = column.dt.replace_time_zone(None)
    return column.cast(pl.String).str.head(_LONGEST_SAMPLED_CELL).fill_null("").to_list()


def _collect(rows: pl.LazyFrame) -> pl.DataFrame:
    """polars panics at some kinds of damage, and Rust reports that straight to the descriptor.

    What comes there is held back, and dropped on failure, as a clear error follows.
    """
    with _REDIRECTION, TemporaryFile() as held, ExitStack() as restoring:
        with suppress(OSError):  # if it is closed, nothing can show
            restoring.callback(os.close, terminal := os.dup(_STDERR))
            restoring.callback(os.dup2, terminal, _STDERR)
            os.dup2(held.fileno(), _STDERR)
            # polars aborts where damage asks for exabytes of memory, which must not be silent.
            if not faulthandler.is_enabled():
                faulthandler.enable(terminal)
                restoring.callback(faulthandler.disable)
        collected = rows.collect()
        restoring.close()
        held.seek(0)
        if said := held.read():
            os.write(_STDERR, said)
        return collected


def _pieces(
    document: Document, rows: pl.LazyFrame, columns: Sequence[Column]
) -> Iterator[pl.DataFrame]:
    types, size = rows.collect_schema().dtypes(), piece_rows(columns)
    plain = rows.select(_plain(document, e, types[e.position]).alias(e.name) for e in columns)
    for start in range(0, _collect(rows.select(pl.len())).item(), size):
        if (cells := _collect(plain.slice(start, size))).is_empty():
            return
        yield cells.with_row_index(LINE, start + 1).cast({LINE: pl.Int64})


def _plain(document: Document, column: Column, dtype: pl.DataType) -> pl.Expr:
    """A column in a type whose cells print as the same table's CSV would have them."""
    cells = pl.nth(column.position)
    if column.role in JSON_COLUMNS and dtype.is_nested():
        texts = cells.cast(pl.List(pl.String)) if column.role == "param_values" else cells
        encoded = pl.struct(v=texts).struct.json_encode()
        return pl.when(cells.is_not_null()).then(encoded.str.head(-1).str.slice(len('{"v":')))
    if dtype.is_nested() or dtype == pl.Duration:
        remedy = "store plain text or numbers in it"
        raise document.error(f"column {column.heading} holds {dtype}; {remedy}")
    if isinstance(dtype, pl.Datetime):
        return cells.cast(pl.Datetime("us")).to_physical().cast(pl.Datetime("us"))
    return cells if dtype.is_numeric() or dtype == pl.Boolean else cells.cast(pl.String)
