"""A table as its file has it, before any cell is interpreted."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import polars as pl

from ..batch import Reject
from ..errors import InputError
from ..source.decoding import clean
from ..source.limits import MOST_BAD_ROWS, MOST_COLUMNS
from ..values.numbers import DecimalMark
from ..values.spreadsheet import unescape

# Larger pieces are slower, since each step then works on fresh memory instead of reusing it.
PIECE_ROWS = 120_000

# Columns of our own. No cleaned header starts with a space.
LINE = " line"
PROBLEM = " problem"
TEXT = " text"  # the row as it was written
FILE = " file"  # which of several that are read as one
HEADING = " heading"  # what the file calls the metric

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\0\u200b]")


@dataclass
class Piece:
    """Consecutive rows: a LINE column and one per header name, with None for an empty cell."""

    cells: pl.DataFrame
    row_text: pl.Expr  # what a reject shows of a row
    rejects: list[Reject] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    source: str
    pieces: Callable[[], Iterator[Piece]]  # may be called again, to look ahead
    is_export: bool = False  # so its text is exactly what was stored
    escapes_formulas: bool = False
    decimal_mark: DecimalMark | None = None  # where the format fixes it
    expects_decimal_comma: bool = False
    # Columns that are parameters of the test, or facts about the run, each with its key.
    params: Mapping[str, str] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # not yet passed on in a batch

    def text(self, cell: object) -> str | None:
        """The text that a cell stands for, or None for an empty one."""
        if cell is None:
            return None
        if isinstance(cell, str) and cell.isascii() and cell.isalnum():  # most cells of most runs
            return cell
        text = str(cell) if self.is_export else tidy(str(cell))
        return (unescape(text) if self.escapes_formulas and "'" in text else text) or None


def tidy(text: str) -> str:
    """Without the differences that do not show: padding, colour codes and forms of accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", clean(text)))
    return text.strip()


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """`commit_sha` for `Commit SHA`, `commit-sha` or `commitSha`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(header))
    return re.sub(r"[\W_]+", "_", words.lower()).strip("_")


def compact_key(header: str) -> str:
    """The same for any case and spacing. A header of signs only, such as `%`, stays as it is."""
    return column_key(header).replace("_", "") or header.strip()


def limit_columns(source: str, count: int, line: int | None = None) -> None:
    if count > MOST_COLUMNS:
        problem = f"has more than the limit of {MOST_COLUMNS:,} columns; write one result to a row"
        raise InputError(source, problem, line)


def too_many_bad_rows(example: Reject) -> InputError:
    problem = f"{example.reason}; more rows than the limit of {MOST_BAD_ROWS:,} cannot be read"
    return InputError(example.source, problem, example.line)
