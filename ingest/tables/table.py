"""A table as its file has it, before any cell is interpreted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import polars as pl

from benchhouse.ingest.batch import Reject
from benchhouse.ingest.numbers import DecimalMark

# Larger pieces are slower, since each step then works on fresh memory instead of reusing it.
PIECE_ROWS = 120_000

# Columns of our own. No cleaned header starts with a space.
LINE = " line"
PROBLEM = " problem"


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
    clean: Callable[[str], str] = str  # recovers the text that a cell stands for
    decimal_mark: DecimalMark | None = None  # where the format fixes it
    expects_decimal_comma: bool = False
    warnings: list[str] = field(default_factory=list)  # not yet passed on in a batch

    def text(self, cell: object) -> str | None:
        return None if cell is None else self.clean(str(cell)) or None


def column_key(header: str) -> str:
    """`commit_sha` for `Commit SHA`, `commit-sha` or `commitSha`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.sub(r"[\W_]+", "_", words.lower()).strip("_")
