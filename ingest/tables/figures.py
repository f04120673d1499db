"""Reads whole columns of numbers, deciding from the column what `1,234` or `1.234` means."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import polars as pl

from ..errors import InputError
from ..values.numbers import (
    MINUS_SIGN,
    PATTERNS,
    SEPARATORS,
    DecimalMark,
    ambiguity,
    evident_mark,
)
from .cells import MISSING, WHOLE_NUMBER
from .table import LINE, Table

_SAMPLE_SIZE = 100


class Figures(NamedTuple):
    numbers: pl.Series  # finite, or None
    problems: pl.Series | None = None  # for each cell that holds something else


class FigureReader:
    def __init__(self, table: Table, columns: Collection[str]) -> None:
        """`columns` are the table's numeric ones, which presumably share a decimal mark."""
        self._table = table
        self._columns = tuple(columns)
        self._look_ahead = cache(self._first_evident_mark)
        self._marks: dict[str, DecimalMark] = {}

    def read(self, cells: pl.DataFrame, name: str) -> Figures:
        column = cells[name]
        if column.dtype.is_numeric() or column.null_count() == len(column):
            return Figures(_finite(_as_written(column)))
        column = column.cast(pl.String)
        mark = self._table.decimal_mark or self._marks.get(name) or self._decide(cells, name)
        numbers = _finite(column.cast(pl.Float64, strict=False))
        if mark == "." and numbers.null_count() == column.null_count():
            return Figures(numbers)
        text = _trimmed(column)
        plain = text if self._table.decimal_mark else _without_separators(text, mark)
        numbers = _finite(plain.cast(pl.Float64, strict=False))
        expected = "a finite number" if mark == "." else "a number with a decimal comma"
        return Figures(numbers, _problems(text, numbers, expected))

    def read_counts(self, cells: pl.DataFrame, name: str) -> Figures:
        counts = cells[name].cast(pl.String).cast(pl.Int64, strict=False)
        if counts.null_count() == cells[name].null_count():
            return Figures(counts)
        text = _trimmed(cells[name].cast(pl.String))
        digits = text.str.extract(WHOLE_NUMBER).str.replace_all("[^0-9]", "")
        counts = digits.cast(pl.Int64, strict=False)
        return Figures(counts, _problems(text, counts, "a whole number"))

    def _decide(self, cells: pl.DataFrame, name: str) -> DecimalMark:
        """Go by the column's other numbers, wherever they are; then by other columns."""
        mark = evident_mark(cells[name].head(_SAMPLE_SIZE).drop_nulls())
        if mark is None:
            marked = _marked(cells, name)
            doubtful = marked.filter(*(pl.col(name).str.contains(p) for p in PATTERNS.values()))
            if doubtful.is_empty():
                return evident_mark(_telling(marked[name])) or "."
            # Asking of all columns first spares a wide table a pass for each of them.
            anywhere = self._look_ahead(self._columns)
            mark = (anywhere and self._look_ahead((name,))) or anywhere
            mark = mark or self._assume(doubtful, name)
        self._marks[name] = mark
        return mark

    def _first_evident_mark(self, names: tuple[str, ...]) -> DecimalMark | None:
        for piece in self._table.pieces():
            texts = pl.concat(piece.cells[name] for name in names if name in piece.cells)
            if mark := evident_mark(_telling(_trimmed(texts))):
                return mark
        return None

    def _assume(self, doubtful: pl.DataFrame, name: str) -> DecimalMark:
        commas = doubtful.filter(pl.col(name).str.contains(",", literal=True))
        if not commas.is_empty():
            line, text = commas.row(0)
            problem = f"{name} {ambiguity(text)}, as no other number in the file settles it"
            raise InputError(self._table.source, problem, line)
        if self._table.expects_decimal_comma:
            line, text = doubtful.row(0)
            self._table.warnings.append(
                f"{self._table.source}:{line}: took the point in {name} {text!r} for a decimal "
                "point; if it separates thousands, save the file without separators"
            )
        return "."


def scaled(numbers: pl.Expr, multiplier: pl.Expr, exponent: pl.Expr) -> pl.Expr:
    """Multiply by moving the decimal point in the text, so that 3.0422e3 is exactly 3042.2."""
    parts = numbers.cast(pl.String).str.split_exact("e", 1).struct
    shift = parts[1].cast(pl.Int32).fill_null(0) + exponent
    return pl.concat_str(parts[0], shift, separator="e").cast(pl.Float64) * multiplier


def _as_written(column: pl.Series) -> pl.Series:
    """As doubles. The float32 0.1 becomes 0.1, not 0.10000000149."""
    return (column if column.dtype == pl.Float64 else column.cast(pl.String)).cast(pl.Float64)


def _problems(text: pl.Series, numbers: pl.Series, expected: str) -> pl.Series:
    is_unreadable = numbers.is_null() & ~text.str.to_lowercase().is_in(MISSING)
    problem = f"{text.name} '" + pl.lit(text).str.head(40) + f"' is not {expected}"
    return pl.select(pl.when(is_unreadable).then(problem)).to_series()


def _finite(numbers: pl.Series) -> pl.Series:
    is_finite = numbers.is_finite()
    return numbers if is_finite.all() else pl.select(pl.when(is_finite).then(numbers)).to_series()


def _without_separators(text: pl.Series, mark: DecimalMark) -> pl.Series:
    digits = text.str.replace_all(SEPARATORS[mark], "").str.replace(",", ".", literal=True)
    return pl.select(pl.when(text.str.contains(PATTERNS[mark])).then(digits)).to_series()


def _trimmed(column: pl.Series) -> pl.Series:
    return column.str.strip_chars().str.replace(MINUS_SIGN, "-", literal=True)


def _marked(cells: pl.DataFrame, name: str) -> pl.DataFrame:
    marked = cells.select(LINE, name).filter(pl.col(name).str.contains("[.,]"))
    return marked.with_columns(_trimmed(marked[name]))


def _telling(texts: pl.Series) -> pl.Series:
    """The first few numbers that can be read in only one way."""
    points, commas = (texts.str.contains(pattern) for pattern in PATTERNS.values())
    return texts.filter(points ^ commas).head(_SAMPLE_SIZE)
