"""Applies a Python function to a table's rows at the cost of its distinct rows only.

Runs and tests are few beside results, so each can be read with care without slowing the whole.
"""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from .table import LINE

Row = tuple[object, ...]


class Lookup:
    def __init__(
        self,
        names: Sequence[str],
        interpret: Callable[[Mapping[str, object], int], Row],
        schema: pl.Schema,
    ) -> None:
        """`interpret` gets those of the named cells that the table has, and their first line."""
        self._names = names
        self._interpret = interpret
        self._schema = schema
        self._known: dict[tuple[str, ...], dict[Row, Row]] = {}

    def apply(self, cells: pl.DataFrame) -> pl.DataFrame:
        """What `interpret` makes of each row."""
        names = tuple(name for name in self._names if name in cells)
        firsts, indexes = _distinct(cells.select(LINE, *names), names)
        known = self._known.setdefault(names, {})
        outcomes = []
        for first in firsts.iter_rows():
            line, row = first[0], first[1:]
            if row not in known:
                known[row] = self._interpret(dict(zip(names, row, strict=True)), line)
            outcomes.append(known[row])
        frame = pl.DataFrame(outcomes, schema=self._schema, orient="row")
        # polars can store a column that holds one value throughout as just that value.
        return pl.DataFrame(
            column.new_from_index(0, cells.height) if column.n_unique() == 1 else column[indexes]
            for column in frame
        )


def _distinct(cells: pl.DataFrame, names: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
    """The first of each set of rows that agree in those columns, and each row's index in them."""
    position = pl.int_range(pl.len(), dtype=pl.UInt32)
    # Neighbouring rows tend to share their run, and comparing them is cheaper than hashing them.
    differs = (pl.col(name).ne_missing(pl.col(name).shift()) for name in names)
    starts = cells.select(pl.any_horizontal(position == 0, *differs)).to_series()
    if not starts.all():
        cells = cells.filter(starts)
    first = cells.with_row_index("at").select(pl.first("at").over(names or pl.lit(0))).to_series()
    is_first = cells.select(position == first).to_series()
    indexes = (is_first.cum_sum() - 1).gather(first)
    return cells.filter(is_first), indexes if starts.all() else indexes.gather(starts.cum_sum() - 1)
