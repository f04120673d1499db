"""A table as its file has it, before any cell is interpreted."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from benchhouse.ingest.batch import Reject
from benchhouse.ingest.numbers import DecimalMark

PIECE_ROWS = 500_000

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


def distinct(cells: pl.DataFrame, names: Sequence[str]) -> tuple[list[dict[str, Any]], pl.Series]:
    """The distinct rows of those columns that exist, and each row's index among them.

    Runs and tests are few beside the rows, so Python can afford to interpret each of them once.
    """
    names = [name for name in names if name in cells.columns]
    if not names:
        return [{}], pl.zeros(cells.height, pl.UInt32, eager=True)
    keys = cells.select(names)
    # Neighbouring rows tend to share their run, and comparing them is cheaper than hashing them.
    differs = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))
    starts = keys.select(differs | (pl.int_range(pl.len()) == 0)).to_series()
    keys = keys.filter(starts)
    rows = keys.unique(maintain_order=True)
    indexed = rows.with_row_index(LINE)
    indexes = keys.join(indexed, on=names, how="left", nulls_equal=True, maintain_order="left")
    return rows.to_dicts(), indexes[LINE].gather(starts.cum_sum() - 1)


def expand(frame: pl.DataFrame, indexes: pl.Series) -> pl.DataFrame:
    """`frame[indexes]`, but a column that holds one value throughout is stored as that value."""
    return pl.DataFrame(
        [
            column.new_from_index(0, len(indexes)) if column.n_unique() == 1 else column[indexes]
            for column in frame
        ]
    )
