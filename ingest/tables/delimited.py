"""Streams the rows of a CSV file, with their real line numbers.

The file is read in blocks. polars splits a block in which every line is one whole row, which is
nearly always. Any other block goes through Python's csv module, which can say what is wrong where.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import polars as pl

from ..batch import Reject
from ..source.blocks import line_blocks
from ..source.document import Document
from ..source.limits import MOST_BAD_ROWS
from .columns import is_export
from .dialect import Dialect, candidates
from .layout import Layout, layout_of
from .roles import may_have_roles
from .table import LINE, PIECE_ROWS, Piece, Table, too_many_bad_rows

# A quote that stays open for longer is taken to be a stray one.
_MOST_LINES_IN_ROW = 50
# polars takes a block that starts like a compressed file for one, and fails with OSError.
_REFUSALS = (pl.exceptions.PolarsError, OSError)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_COMMENT = re.compile(r"#(?![0-9])")  # but #123 is a pull request


def find_layout(
    document: Document, accepts: Callable[[Dialect, Layout], bool], as_wide: bool = False
) -> tuple[Dialect, Layout] | None:
    """The first line that heads a table of the wanted kind."""
    is_header = partial(may_have_roles, choices=document.column_roles)
    for dialect in candidates(document, is_header):
        layout = layout_of(dialect.sample, document.column_roles, as_wide)
        if accepts(dialect, layout):
            return dialect, layout
    return None


def delimited_table(
    document: Document, dialect: Dialect, names: Sequence[str | None], results_per_row: int = 1
) -> Table:
    """`names` has one for each column, or None for a column that is not read."""
    columns = [name or f" {position}" for position, name in enumerate(names)]
    splitter = _Splitter(document.source, dialect, columns)
    return Table(
        document.source,
        partial(_pieces, document, splitter, PIECE_ROWS // results_per_row),
        is_export=is_export(dialect.header),
        escapes_formulas=True,
        expects_decimal_comma=dialect.delimiter == ";",
    )


class _Rows(NamedTuple):
    cells: pl.DataFrame
    rejects: list[Reject]
    line_count: int
    unfinished: bytes = b""  # the start of a row that the next block may complete


def _pieces(document: Document, splitter: "_Splitter", piece_rows: int) -> Iterator[Piece]:
    frames: list[pl.DataFrame] = []
    rejects: list[Reject] = []
    line, unfinished = splitter.dialect.header_line + 1, b""
    for block in chain(line_blocks(document, line - 1), [b""]):
        is_last = not block
        rows = splitter.split(unfinished + block, line, is_last)
        line, unfinished = line + rows.line_count, rows.unfinished
        frames.append(rows.cells)
        rejects += rows.rejects
        if is_last or sum(map(len, frames)) + len(rejects) >= piece_rows:
            yield Piece(pl.concat(frames), splitter.row_text(), rejects)
            frames, rejects = [], []


class _Splitter:
    def __init__(self, source: str, dialect: Dialect, columns: list[str]) -> None:
        self.source = source
        self.dialect = dialect
        self._is_padded = not is_export(dialect.header)
        self.schema = pl.Schema(dict.fromkeys(columns, pl.String))

    def split(self, block: bytes, first_line: int, is_last: bool) -> _Rows:
        cells = self._split_regular(block)
        if cells is None:
            return self._split_irregular(block, first_line, is_last)
        lines = pl.int_range(first_line, first_line + cells.height, dtype=pl.Int64)
        return _Rows(cells.with_columns(lines.alias(LINE)), [], cells.height)

    def row_text(self) -> pl.Expr:
        delimiter = self.dialect.delimiter
        cell = pl.col(self.schema.names()).fill_null("")
        quoted = '"' + cell.str.replace_all('"', '""') + '"'
        needs_quotes = cell.str.contains_any([delimiter, '"', "\n", "\r"])
        return pl.concat_str(
            pl.when(needs_quotes).then(quoted).otherwise(cell), separator=delimiter
        )

    def _split_regular(self, block: bytes) -> pl.DataFrame | None:
        """The block's cells, or None unless each of its lines is a plain row of the right width."""
        delimiter = self.dialect.delimiter
        has_quotes = b'"' in block
        if not block[:1].strip() or (b"\r" in block and _LONE_RETURN.search(block)):
            return None
        if has_quotes and not self._has_plain_quotes(block):
            return None
        try:
            cells = pl.read_csv(block, has_header=False, separator=delimiter, schema=self.schema)
        except _REFUSALS:
            return None
        first, last = cells.to_series(0), cells.to_series(-1)
        title = self.dialect.header[0]
        if (first.str.starts_with("#") | (first == title) | (first == f"\ufeff{title}")).any():
            return None
        if not last.has_nulls():
            return cells
        # polars pads a short row with nulls, so count the delimiters.
        between = block.count(delimiter.encode())
        if has_quotes:
            within = pl.all().str.count_matches(delimiter, literal=True).sum()
            between -= cells.select(pl.sum_horizontal(within)).item()
        is_blank = pl.all_horizontal(pl.all().is_null())
        if between != cells.height * (cells.width - 1) or cells.select(is_blank.any()).item():
            return None
        return cells

    def _has_plain_quotes(self, block: bytes) -> bool:
        """Whether quotes only enclose whole cells, within one line."""
        delimiter = f"\\x{ord(self.dialect.delimiter):02x}"
        cell = f'(?:[^"{delimiter}]*|"(?:[^"]|"")*")'
        try:
            lines = pl.read_lines(block).to_series()
        except _REFUSALS:
            return False
        return lines.str.contains(f"^{cell}(?:{delimiter}{cell})*\r?$").all()

    def _split_irregular(self, block: bytes, first_line: int, is_last: bool) -> _Rows:
        raw_lines = block.splitlines(keepends=True)
        lines = [line.decode(errors="replace") for line in raw_lines]
        rows: list[list[str | int | None]] = []
        rejects = []
        at = 0
        while at < len(lines):
            number, line = first_line + at, lines[at].rstrip("\r\n")
            cells, taken = self._next_row(lines, at)
            if cells is None and not is_last and len(lines) - at < _MOST_LINES_IN_ROW:
                break
            if problem := self._problem(line, cells, raw_lines[at : at + taken]):
                taken = 1  # the lines after a stray quote may be good rows
                if not self._is_filler(line, cells):
                    rejects.append(Reject(self.source, number, line, problem).shortened())
                if len(rejects) > MOST_BAD_ROWS:
                    raise too_many_bad_rows(rejects[0])
            elif cells and not self._is_filler(line, cells):
                rows.append([*(cell or None for cell in cells), number])
            at += taken
        frame = pl.DataFrame(rows, schema={**self.schema, LINE: pl.Int64}, orient="row")
        return _Rows(frame, rejects, at, b"".join(raw_lines[at:]))

    def _next_row(self, lines: list[str], at: int) -> tuple[list[str] | None, int]:
        """The cells of the row that starts here, or None for bad quotes, and its line count."""
        delimiter = self.dialect.delimiter
        if '"' not in lines[at]:
            return lines[at].rstrip("\r\n").split(delimiter), 1
        window = lines[at : at + _MOST_LINES_IN_ROW]
        reader = csv.reader(
            window, delimiter=delimiter, skipinitialspace=self._is_padded, strict=True
        )
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, 1

    def _problem(self, line: str, cells: list[str] | None, raw_lines: list[bytes]) -> str | None:
        if cells is None:
            return "a quote is not closed, or has text after it"
        if len(cells) != len(self.schema):
            return f"the header has {len(self.schema)} cells, and this row {len(cells)}"
        if _COMMENT.match(line):
            return "taken for a comment; put the first cell in quotes if it is a row"
        try:
            b"".join(raw_lines).decode()
        except UnicodeDecodeError:
            return "not valid UTF-8; save the file as UTF-8"
        return None

    def _is_filler(self, line: str, cells: list[str] | None) -> bool:
        """A blank row, a comment, or the header again where files were joined."""
        if _COMMENT.match(line):
            return line.startswith("# ") or cells is None or len(cells) != len(self.schema)
        if cells is None:
            return False
        filled = [cell.strip(" \t\ufeff\x1a") for cell in cells]
        return not any(filled) or filled == [name.strip() for name in self.dialect.header]
