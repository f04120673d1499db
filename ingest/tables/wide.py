"""Turns a wide table, with a column for each metric, into a long one.

Each column of figures is a test of its own or, where a column names the test, one of its metrics.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from ..hints import Hints
from ..values.direction import flagged_direction
from ..values.headings import plain_name, read_heading
from .figures import FigureReader
from .sample import first_filled, is_number, mostly
from .table import HEADING, LINE, PROBLEM, TEXT, Piece, Table

UNIT_SUFFIX = " unit"  # of the column for the units that another's cells have


class _Metric(NamedTuple):
    heading: str
    name: str
    unit: str


def as_long(wide: Table, headings: Mapping[str, str], shared: list[str], hints: Hints) -> Table:
    """`headings` are those of the columns of figures, and `shared` the columns of every result."""
    metrics = {column: _metric(heading, hints) for column, heading in headings.items()}
    if "test_id" in shared:  # then `get_ms` and `get_ops` cannot both be the metric `get`
        uses = Counter(metric.name for metric in metrics.values())
        for column, metric in metrics.items():
            if uses[metric.name] > 1:
                metrics[column] = metric._replace(name=plain_name(metric.heading))
    figures = FigureReader(wide, metrics)
    rows_are_runs = not ({"test_id", "run_id"} & {*shared} or wide.params)

    def unpivoted(piece: Piece) -> Piece:
        common = piece.cells.select(LINE, *shared, piece.row_text.alias(TEXT))
        if rows_are_runs:
            common = common.with_columns(run_id=LINE)
        frames = [_results(piece.cells, common, *each, figures) for each in metrics.items()]
        return Piece(pl.concat(frames).sort(LINE, maintain_order=True), pl.col(TEXT), piece.rejects)

    return replace(wide, pieces=lambda: map(unpivoted, wide.pieces()))


def numeric_columns(wide: Table, names: list[str]) -> set[str]:
    """A column is judged by its first filled cells, which come late if the metric is a new one."""
    numeric: set[str] = set()
    undecided = set(names)
    for piece in wide.pieces():
        samples = {name: first_filled(piece.cells[name].drop_nulls()) for name in undecided}
        numeric |= {name for name, sample in samples.items() if mostly(sample, is_number)}
        undecided = {name for name, sample in samples.items() if not sample}
        if not undecided:
            break
    return numeric


def _metric(heading: str, hints: Hints) -> _Metric:
    """Where a heading may be a time or a rate, the direction that the user gives tells which."""
    name, unit, rate_unit = read_heading(heading)
    if not rate_unit or (is_rate := flagged_direction(heading, heading, hints, heading)) is False:
        return _Metric(heading, name, unit)
    return _Metric(heading, plain_name(heading), rate_unit if is_rate else "")


def _results(
    cells: pl.DataFrame, common: pl.DataFrame, column: str, metric: _Metric, figures: FigureReader
) -> pl.DataFrame:
    """A row for each filled cell of one column."""
    numbers, problems = figures.read(cells, column)
    problem, units = pl.lit(problems, pl.String), pl.lit(metric.unit or None, pl.String)
    if column + UNIT_SUFFIX in cells:
        units = pl.lit(cells[column + UNIT_SUFFIX]).fill_null(units)
        no_unit = pl.when(units.is_null() & numbers.is_not_null())
        problem = problem.fill_null(no_unit.then(pl.lit(f"{column} has no unit in this row")))
    names_tests = "test_id" in common
    is_named = pl.lit(names_tests) | (units == "%") | units.is_null()
    return common.with_columns(
        problem.alias(PROBLEM),
        pl.lit(metric.heading).alias(HEADING),
        test_id=pl.col("test_id") if names_tests else pl.lit(metric.name),
        metric=pl.when(is_named).then(pl.lit(metric.name)),  # else after its unit
        unit=units,
        value=numbers,
    ).filter(cells[column].str.strip_chars() != "")
