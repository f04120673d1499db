"""Long Parquet, with the column names of the `results` view. A row's number serves as its line."""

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
from ..tables import columns
from ..tables.long import read_long
from ..tables.table import LINE, PIECE_ROWS, Piece, Table

_MAGIC = b"PAR1"
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def recognises(document: Document) -> bool:
    """A damaged file is recognised too, so that reading it says what is wrong."""
    if not document.head_bytes.startswith(_MAGIC):
        return False
    try:
        with _local_file(document) as path:
            header = _scan(path).collect_schema().names()
    except InputError:
        return True
    return columns.is_long(header) and not columns.is_other_view(header)


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    with _local_file(document) as path:
        schema = _scan(path).collect_schema()
        header = schema.names()
        names = columns.long_names(document.source, header)
        selection = {
            name: _plain(document.source, pl.nth(position), name, schema[header[position]])
            for position, name in enumerate(names)
            if name
        }
        pieces = partial(_pieces, path, selection)
        rows = Table(document.source, pieces, columns.is_export(header), decimal_mark=".")
        rows.warnings.extend(columns.ignored_note(document.source, header, names))
        yield from read_long(rows, hints, columns.partition_values(document.path))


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


def _pieces(path: Path, selection: Mapping[str, pl.Expr]) -> Iterator[Piece]:
    rows = _scan(path).select(**selection)
    row_text = pl.struct(*selection).struct.json_encode()
    for start in range(0, _scan(path).select(pl.len()).collect().item(), PIECE_ROWS):
        cells = rows.slice(start, PIECE_ROWS).collect()
        if cells.is_empty():
            return
        numbers = pl.int_range(start + 1, start + 1 + cells.height, dtype=pl.Int64)
        yield Piece(cells.with_columns(numbers.alias(LINE)), row_text)
