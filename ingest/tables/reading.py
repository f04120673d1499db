"""Turns a table whose layout is known into batches, whatever kind of file holds it."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from ..batch import RESULT_SCHEMA, Batch, Reject
from ..source.limits import MOST_BAD_ROWS
from ..values.direction import flagged_direction
from ..values.headings import read_heading
from ..values.vocabulary import NEGATIVE, NEVER_NEGATIVE
from .advice import place_flags, problem_of, unclear_columns
from .layout import NUMBER_COLUMNS, SETTING
from .numbers import NumberReader, scaled
from .runs import APART, Runs
from .series import ORIGIN, Series
from .table import IGNORE, LINE, PARAM, PROBLEM, SAMPLE_ROWS, TEXT, VALUE, Table, compact_key

_SCALED = ("value", "baseline_value", "spread")
_IS_GOOD = pl.col(PROBLEM).is_null()


def read_table(table: Table) -> Iterator[Batch]:
    document = table.document
    if problem := problem_of(table):
        raise document.error(problem, table.header_line)
    if not table.is_long:
        _choose_metrics(table)
    unread = ", ".join(column.heading for column in table.having(None) if column.heading)
    if unread and not table.is_export:  # one of them may be misspelt
        flags = place_flags(table)
        remedy = f"; if that loses the commit or the time, pass {flags}" if flags else ""
        document.warn(f"ignored columns: {unread}{remedy}")
    reader, results, bad_rows = _Reader(table), 0, 0
    for piece in table.pieces(reader.columns):
        batch = reader.read(piece)
        batch.headings = [] if table.is_export else [column.heading for column in table.columns]
        results, bad_rows = results + batch.results.height, bad_rows + len(batch.rejects)
        if bad_rows > MOST_BAD_ROWS:
            problem = f"more rows than the limit of {MOST_BAD_ROWS:,} cannot be read"
            raise document.error(f"{batch.rejects[0].reason}; {problem}", batch.rejects[0].line)
        if batch.results.height or batch.rejects or batch.runs:
            yield batch
    # One reject for each metric of unknown direction, as it may be in every run.
    undirected = [
        Reject(document.source, min(tests.values()), ", ".join(tests), reason).shortened()
        for reason, tests in reader.undirected.items()
    ]
    if undirected and not results:
        raise document.error(undirected[0].reason, undirected[0].line)
    if not (results or bad_rows):
        document.warn("has no rows")
    if undirected or document.warnings:
        yield Batch(rejects=undirected)


def _choose_metrics(table: Table) -> None:
    """Keeps the columns of numbers. One such as `threads` measures nothing, unless told to."""
    hints = table.document.hints
    chosen = {compact_key(header) for _, header in hints.columns}
    late = [column for column in table.having(VALUE) if not column.filled()]  # a new metric is so
    for column, cells in table.all_cells(late):
        if not column.filled():
            column.cells += cells.filter(cells != "").head(SAMPLE_ROWS).to_list()
    for column in table.having(VALUE):
        is_flagged = flagged_direction(column.heading, column.heading, hints) is not None
        is_setting = column.is_named(SETTING) and not read_heading(column.heading).unit
        if column.holds_text() or (is_setting and not is_flagged and column.compact not in chosen):
            column.role = None
    if not table.having(VALUE):
        problem = f"has no column of numbers, or {unclear_columns(table)}"
        raise table.document.error(problem, table.header_line)


class _Reader:
    def __init__(self, table: Table) -> None:
        self.undirected: dict[str, dict[str, int]] = defaultdict(dict)  # by reason: tests' lines
        self.columns = [each for each in table.columns if each.role not in (None, IGNORE)]
        self._table = table
        self._numbers = NumberReader(table, table.having(*NUMBER_COLUMNS))
        self._runs = Runs(table)
        self._series = Series(table, self._numbers.with_units)

    def read(self, piece: pl.DataFrame) -> Batch:
        if PROBLEM not in piece:
            piece = piece.with_columns(pl.lit(None, pl.String).alias(PROBLEM))
        batch, bad = Batch(), piece[LINE, PROBLEM].drop_nulls()
        cells = piece.filter(_IS_GOOD).select(LINE, *(column.name for column in self.columns))
        if (rows := self._interpret(cells)) is not None:
            bad = bad.vstack(rows[LINE, PROBLEM].drop_nulls().unique(maintain_order=True))
            rows = rows.filter(_IS_GOOD)
            undirected = rows["unknown_direction", "test_id", LINE].drop_nulls()
            for reason, test_id, line in undirected.rows():
                self.undirected[reason].setdefault(test_id, line)
            rows = rows.filter(pl.col("unknown_direction").is_null())
            batch.results = rows[RESULT_SCHEMA.names()]
            batch.runs, self._runs.new = self._runs.new, {}
            inferred = rows["inferred_from", "higher_is_better"].drop_nulls()
            batch.inferred_directions = dict(inferred.unique(maintain_order=True).iter_rows())
        if not bad.is_empty():
            texts = self._table.with_text(piece)[LINE, TEXT]
            shown = bad.join(texts, on=LINE, maintain_order="left")
            for row in shown.sort(LINE, maintain_order=True)[LINE, TEXT, PROBLEM].iter_rows():
                batch.rejects.append(Reject(self._table.document.source, *row).shortened())
        return batch

    def _interpret(self, cells: pl.DataFrame) -> pl.DataFrame | None:
        """Each value as a result, with the PROBLEM that keeps it from being stored, if any."""
        table = self._table
        if not (table.is_long or table.having("test_id", "run_id", PARAM)):  # each row is a run
            cells = cells.with_columns(pl.col(LINE).alias(APART))
        elif starts := table.document.file_starts:
            cells = cells.with_columns(pl.Series(APART, starts).search_sorted(cells[LINE], "right"))
        cells, numbers = self._long(cells) if table.is_long else self._unpivoted(cells)
        if cells.is_empty():
            return None
        absent = (name for name in NUMBER_COLUMNS if name not in numbers)
        nulls = {name: pl.lit(None, RESULT_SCHEMA.get(name, pl.Float64)) for name in absent}
        parts = [cells[LINE, ORIGIN], numbers, self._series.apply(cells), self._runs.apply(cells)]
        rows = _in_normal_units(pl.concat(parts, how="horizontal").with_columns(**nulls))
        is_ok, value = pl.col("status") == "ok", pl.col("value")
        fault = (
            pl.when(value.is_null())
            .then(pl.lit("the value is empty or not finite"))
            .when(pl.any_horizontal(pl.col(_SCALED).is_infinite()))
            .then(pl.lit("the value is too large"))
            .when((value < 0) & pl.col("metric").is_in(NEVER_NEGATIVE))
            .then(pl.lit(NEGATIVE))
        )
        of_numbers = pl.when(is_ok).then(pl.coalesce(pl.col(f"^{PROBLEM}.*$"), fault))
        return rows.with_columns(
            pl.coalesce("test_problem", "run_problem", of_numbers).alias(PROBLEM),
            value=pl.when(is_ok).then(value),
            line="source_line" if table.having("source_line") else LINE,
        )

    def _long(self, cells: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The cells with their ORIGIN and any unit, and their numbers with the problems of each."""
        columns = self._table.having(*NUMBER_COLUMNS)
        frames = (self._numbers.read(cells, column, str(column.role)) for column in columns)
        numbers = pl.concat(frames, how="horizontal")
        if "unit" in numbers:
            cells, numbers = cells.with_columns(numbers["unit"]), numbers.drop("unit")
        origin = pl.lit(next((each.position for each in self._table.having(VALUE)), None), pl.Int32)
        if "value" in numbers and "ops" in numbers:  # `ops` stands in where there is no value
            has_unit = pl.col("unit").is_not_null() if "unit" in cells else pl.lit(False)
            is_own = (has_unit & numbers["ops"].is_null()) | numbers["value"].is_not_null()
            origin = pl.when(is_own).then(origin)
        return cells.with_columns(origin.alias(ORIGIN)), numbers

    def _unpivoted(self, cells: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The same for a wide table, with a row for each filled cell of a metric."""
        columns, height = self._table.having(VALUE), cells.height
        texts = pl.concat(cells[each.name].cast(pl.String) for each in columns)
        numbers = pl.concat((self._numbers.read(cells, each) for each in columns), how="diagonal")
        places = (texts.str.strip_chars() != "").arg_true().to_frame("at")
        filled = places.sort(pl.col("at") % height, "at").to_series()
        numbers, positions = numbers[filled], pl.Series(ORIGIN, [each.position for each in columns])
        cells = cells.drop(each.name for each in columns)[filled % height]
        units = [numbers.drop_in_place("unit")] if "unit" in numbers else []
        return cells.with_columns(positions[filled // height], *units), numbers


def _in_normal_units(rows: pl.DataFrame) -> pl.DataFrame:
    """Settle `value` and `baseline_value`, which win over `ops` and `baseline_ops`."""
    uses_ops, unit = pl.col(ORIGIN).is_null(), pl.col("unit")
    baseline, baseline_ops = pl.col("baseline_value"), pl.col("baseline_ops")
    rows = rows.with_columns(
        value=pl.when(uses_ops).then("ops").otherwise("value"),
        baseline_value=pl.when(uses_ops).then(baseline_ops).fill_null(baseline),
    )
    multiplier, exponent = pl.col("multiplier"), pl.col("exponent")
    if rows.select(((multiplier != 1) | (exponent != 0)).any()).item():
        rows = rows.with_columns(
            scaled(pl.col(name), multiplier, exponent).alias(name) for name in _SCALED
        )
    in_seconds = pl.when((unit == "s") & (baseline_ops > 0)).then(1 / baseline_ops)
    in_unit = pl.when(unit == "ops/s").then(baseline_ops).otherwise(in_seconds)
    return rows.with_columns(baseline.fill_null(in_unit))
