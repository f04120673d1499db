"""Reads the cells that describe a run or a test, at the cost of the distinct rows only.

Runs and tests are few beside results, so each can be read with care without slowing the whole.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..source.jsontext import json_text, without_lone_surrogates
from ..values.numbers import whole_digits
from .table import LINE, Table

Texts = dict[str, str | None]  # a row's cells, by name

_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "dirty"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "clean"), False),
}
_LARGEST_INTEGER = 2**31 - 1


@dataclass
class Lookup:
    """Applies `interpret` to the named cells of each row, and the line where they first occur."""

    table: Table
    names: Sequence[str]
    interpret: Callable[[Texts, int], tuple[object, ...]]
    schema: dict[str, Any]
    _known: dict[tuple[object, ...], tuple[object, ...]] = field(default_factory=dict)

    def apply(self, cells: pl.DataFrame) -> pl.DataFrame:
        names = [name for name in self.names if name in cells]
        firsts, indexes = _distinct(cells.select(LINE, *names), names)
        outcomes = []
        for first in firsts.iter_rows():
            if (row := first[1:]) not in self._known:
                texts = dict(zip(names, map(self.table.text, row), strict=True))
                self._known[row] = self.interpret(texts, first[0])
            outcomes.append(self._known[row])
        frame = pl.DataFrame(outcomes, schema=self.schema, orient="row")
        # polars can store a column that holds one value throughout as just that value.
        return pl.DataFrame(
            column.new_from_index(0, cells.height) if column.n_unique() == 1 else column[indexes]
            for column in frame
        )


def _distinct(cells: pl.DataFrame, names: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
    """The first of each set of rows that agree in those columns, and each row's index in them."""
    position = pl.int_range(pl.len(), dtype=pl.UInt32)
    # Neighbouring rows tend to share their run, and comparing them is cheaper than hashing them.
    differs = cells.select(pl.col(names).ne_missing(pl.col(names).shift()), **{LINE: position == 0})
    starts = differs.select(pl.any_horizontal(pl.all())).to_series()
    names = [name for name in names if differs[name][1:].any()]
    cells = cells.filter(starts)
    first = cells.with_row_index("at").select(pl.first("at").over(names or pl.lit(0))).to_series()
    is_first = cells.select(position == first).to_series()
    indexes = (is_first.cum_sum() - 1).gather(first)
    return cells.filter(is_first), indexes.gather(starts.cum_sum() - 1)


def parse_integer(name: str, text: str) -> int:
    if (digits := whole_digits(text)) and int(digits) <= _LARGEST_INTEGER:
        return int(digits)
    raise ValueError(f"{name} {text[:40]!r} is not a whole number up to {_LARGEST_INTEGER}")


def parse_flag(name: str, text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise ValueError(f"{name} {text[:40]!r} is neither true nor false")
    return _FLAGS[text.lower()]


def parse_list(name: str, text: str) -> list[str]:
    """A JSON array of plain values, each as it is written."""
    with suppress(ValueError, RecursionError):
        values = json.loads(without_lone_surrogates(text), parse_int=str, parse_float=str)
        if isinstance(values, list) and not any(isinstance(each, list | dict) for each in values):
            return list(map(json_text, values))
    raise ValueError(f"{name} {text[:40]!r} is not a JSON array of strings")


def parse_mapping(name: str, text: str) -> dict[str, str]:
    """A JSON object, with each value as text. A key with no value is left out."""
    with suppress(ValueError, RecursionError):
        if isinstance(pairs := json.loads(without_lone_surrogates(text)), dict):
            return {key: json_text(value) for key, value in pairs.items() if value is not None}
    raise ValueError(f'{name} {text[:40]!r} is not a JSON object, such as {{"size": "8"}}')
