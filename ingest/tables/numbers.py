"""Reads whole columns of numbers, deciding from the column what `1,234` or `1.234` means."""

from functools import cached_property

import polars as pl

from ..values.numbers import (
    MINUS_SIGN,
    PATTERNS,
    SEPARATORS,
    WHOLE_NUMBER,
    DecimalMark,
    ambiguity,
    evident_mark,
)
from ..values.units import CLOCK, QUANTITY, is_quantity, is_unit
from .table import LINE, MISSING, PROBLEM, VALUE, Column, Table

_VOTES = 100


class NumberReader:
    def __init__(self, table: Table, columns: list[Column]) -> None:
        """`columns` are the table's numeric ones, which presumably share a decimal mark."""
        self._table = table
        self._columns = columns
        self._marks: dict[Column, DecimalMark] = {}
        values = [] if table.having("unit") else table.having(VALUE)
        self.with_units = {column for column in values if column.holds(is_quantity)}

    def read(self, cells: pl.DataFrame, column: Column, name: str = VALUE) -> pl.DataFrame:
        """Each cell's finite number under that name, with any `unit`, or else its PROBLEM."""
        is_count = column.role in ("samples", "source_line")
        texts, dtype = cells[column.name], pl.Int64 if is_count else pl.Float64
        if texts.dtype.is_numeric() and not is_count:
            # Through text, the float32 0.1 becomes 0.1 and not 0.10000000149.
            numbers = texts if texts.dtype == dtype else texts.cast(pl.String).cast(dtype)
            return pl.DataFrame({name: _finite(numbers)})
        texts, units = self._apart(column, texts.cast(pl.String))
        has_locale = bool(self._table.delimiter) and not is_count
        mark = (
            (self._marks.get(column) or self._decide(column, texts, cells)) if has_locale else "."
        )
        numbers = _finite(texts.cast(dtype, strict=False))
        if mark == "." and numbers.null_count() == texts.null_count():
            return pl.DataFrame({name: numbers, **units})
        digits = texts = texts.str.strip_chars().str.replace(MINUS_SIGN, "-", literal=True)
        if is_count:
            digits = texts.str.extract(WHOLE_NUMBER).str.replace_all("[^0-9]", "")
        elif has_locale:
            digits = texts.str.extract(PATTERNS[mark], 0).str.replace_all(SEPARATORS[mark], "")
            digits = digits.str.replace(",", ".", literal=True)
        numbers = _finite(digits.cast(dtype, strict=False))
        expected = "a finite number" if mark == "." else "a number with a decimal comma"
        problem = f"{column.heading} '" + pl.lit(texts).str.head(40) + "' is not "
        problem += "a whole number" if is_count else expected
        is_bad = numbers.is_null() & ~texts.str.to_lowercase().is_in(MISSING)
        found = pl.DataFrame({name: numbers, **units})
        return found.with_columns(pl.when(is_bad).then(problem).alias(f"{PROBLEM} of {name}"))

    def _apart(self, column: Column, texts: pl.Series) -> tuple[pl.Series, dict[str, pl.Series]]:
        """The numbers and the units of cells such as `12.5 ms` or `0:01:23.5`."""
        if column not in self.with_units:
            return texts, {}
        texts = texts.str.strip_chars()
        clock = texts.str.replace(",", ".").str.extract_groups(CLOCK).struct.unnest()
        hours, minutes, seconds = clock.cast(pl.Float64)
        total = (3600 * hours.fill_null(0) + 60 * minutes + seconds).round(9).cast(pl.String)
        numbers, units = (
            (total + " s").fill_null(texts).str.extract_groups(QUANTITY).struct.unnest()
        )
        if_known = pl.when(units.is_in(list(filter(is_unit, units.drop_nulls().unique()))))
        numbers, units = pl.select(
            number=if_known.then(numbers.str.strip_chars()).otherwise(texts),
            unit=if_known.then(units),
        )
        return numbers, {"unit": units}

    def _decide(self, column: Column, texts: pl.Series, cells: pl.DataFrame) -> DecimalMark:
        """Go by the column's other numbers, wherever they are; then by other columns."""
        mark = evident_mark(texts.head(_VOTES).drop_nulls())
        if not mark and not texts.str.contains("[.,]").any():
            return "."
        mark = mark or self._evident.get(column) or next(iter(self._evident.values()), None)
        if not mark:
            rows = cells.select(LINE, text=texts.str.strip_chars())
            doubtful = rows.filter(*map(pl.col("text").str.contains, PATTERNS.values()))
            for line, text in doubtful.filter(pl.col("text").str.contains(",")).head(1).rows():
                problem = f"{ambiguity(text)}, as no other number in the file settles it"
                raise self._table.document.error(f"{column.heading} {problem}", line)
            if doubtful.is_empty() or self._table.delimiter != ";":
                return "."
            line, text = doubtful.row(0)
            problem = f"took the point in {column.heading} {text!r} for a decimal point"
            remedy = "if it separates thousands, save the file without separators"
            self._table.document.warn(f"{problem}; {remedy}", line)
        return self._marks.setdefault(column, mark or ".")

    @cached_property
    def _evident(self) -> dict[Column, DecimalMark]:
        """The mark of each column that has a number which can be read in only one way."""
        marks: dict[Column, DecimalMark] = {}
        columns = [each for each in self._columns if each.role not in ("samples", "source_line")]
        for column, cells in self._table.all_cells(columns):
            texts, _ = self._apart(column, cells)
            points, commas = map(texts.str.contains, PATTERNS.values())
            if mark := evident_mark(texts.filter(points ^ commas).head(_VOTES)):
                marks.setdefault(column, mark)
        return marks


def scaled(numbers: pl.Expr, multiplier: pl.Expr, exponent: pl.Expr) -> pl.Expr:
    """Multiply by moving the decimal point in the text, so that 3.0422e3 is exactly 3042.2."""
    parts = numbers.cast(pl.String).str.split_exact("e", 1).struct
    shift = parts[1].cast(pl.Int32).fill_null(0) + exponent
    return pl.concat_str(parts[0], shift, separator="e").cast(pl.Float64) * multiplier


def _finite(numbers: pl.Series) -> pl.Series:
    is_finite = numbers.is_finite()
    return numbers if is_finite.all() else pl.select(pl.when(is_finite).then(numbers)).to_series()
