"""Turns a long table, one result to a row, into batches. Every tabular format ends up here."""

from collections.abc import Iterator, Mapping

import polars as pl

from benchhouse.errors import InputError
from benchhouse.ingest.batch import RESULT_SCHEMA, Batch, Reject
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.tables.columns import FIGURE_COLUMNS
from benchhouse.ingest.tables.figures import FigureReader, scaled
from benchhouse.ingest.tables.repeats import Repeats
from benchhouse.ingest.tables.runs import RunIndex
from benchhouse.ingest.tables.series import USES_OPS, series_lookup
from benchhouse.ingest.tables.table import LINE, PROBLEM, Piece, Table

_COUNT_COLUMNS = ("samples", "source_line")
_SCALED_COLUMNS = ("value", "baseline_value", "spread")
_MOST_REPEAT_WARNINGS = 5
_LONGEST_REJECT = 1000


def read_long(table: Table, hints: Hints, defaults: Mapping[str, str]) -> Iterator[Batch]:
    """`defaults` stand in for run columns that the table lacks."""
    reader = _LongReader(table, hints, defaults)
    is_empty = True
    for piece in table.pieces():
        batch = Batch(rejects=piece.rejects) if piece.cells.is_empty() else reader.read(piece)
        if not batch.results.is_empty() or batch.rejects:
            batch.rejects = [_shortened(reject) for reject in batch.rejects]
            batch.warnings = table.warnings.copy()
            table.warnings.clear()
            is_empty = False
            yield batch
    if is_empty:
        yield Batch(warnings=[f"{table.source}: has no rows"])


class _LongReader:
    def __init__(self, table: Table, hints: Hints, defaults: Mapping[str, str]) -> None:
        self._table = table
        self._figures = FigureReader(table, FIGURE_COLUMNS)
        self._runs = RunIndex(table, defaults)
        self._repeats = Repeats()
        self._series = series_lookup(table, hints, self._repeats)
        self._repeated: set[str] = set()

    def read(self, piece: Piece) -> Batch:
        rows = self._interpret(piece.cells)
        is_bad = rows[PROBLEM].is_not_null()
        rejects = piece.rejects
        if is_bad.any():
            shown = piece.cells.filter(is_bad).select(LINE, piece.row_text.alias("text"))
            bad = shown.with_columns(rows[PROBLEM].filter(is_bad)).unique(maintain_order=True)
            rejects = rejects + [Reject(self._table.source, *row) for row in bad.iter_rows()]
            rejects.sort(key=lambda reject: reject.line or 0)
            rows = rows.filter(~is_bad)
        self._require_directions(rows)
        rows, repeats = self._repeats.rename(rows)
        self._warn_of(repeats)
        results = rows.select(RESULT_SCHEMA.names())
        return Batch(self._runs.take_new(results["run"]), results, rejects)

    def _interpret(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Each row as a result, with the PROBLEM that keeps it from being stored, if any."""
        figures, problems = self._read_figures(cells)
        uses_ops = pl.lit("value" not in cells)
        if "value" in cells and "ops" in cells:
            has_unit = pl.col("unit").is_not_null() if "unit" in cells else pl.lit(False)
            uses_ops = (~has_unit | figures["ops"].is_not_null()) & figures["value"].is_null()
        cells = cells.with_columns(uses_ops.alias(USES_OPS))
        series = self._series.apply(cells)
        rows = pl.concat([figures, series, self._runs.assign(cells)], how="horizontal")
        rows = _in_normal_units(rows.with_columns(cells[LINE], cells[USES_OPS]))

        is_ok, value = pl.col("status") == "ok", pl.col("value")
        overflows = pl.any_horizontal(pl.col(_SCALED_COLUMNS).is_infinite())
        checks = [
            *([pl.lit(cells[PROBLEM])] if PROBLEM in cells else []),
            pl.col("test_problem"),
            pl.col("run_problem"),
            *(pl.when(is_ok).then(problem) for problem in problems),
            pl.when(is_ok & value.is_null()).then(pl.lit("the value is empty or not finite")),
            pl.when(overflows).then(pl.lit("the value is too large")),
        ]
        return rows.with_columns(
            pl.coalesce(checks).alias(PROBLEM),
            value=pl.when(is_ok).then(value),
            line="source_line" if "source_line" in cells else LINE,
        )

    def _read_figures(self, cells: pl.DataFrame) -> tuple[pl.DataFrame, list[pl.Series]]:
        """Every numeric column, present or not, and what is wrong with the cells of some."""
        columns, problems = [], []
        for name in (*FIGURE_COLUMNS, *_COUNT_COLUMNS):
            is_count = name in _COUNT_COLUMNS
            if name not in cells:
                columns.append(pl.lit(None, pl.Int64 if is_count else pl.Float64).alias(name))
                continue
            read = self._figures.read_counts if is_count else self._figures.read
            numbers, problem = read(cells, name)
            columns.append(pl.lit(numbers).alias(name))
            if problem is not None:
                problems.append(problem)
        return cells.select(columns), problems

    def _require_directions(self, rows: pl.DataFrame) -> None:
        """Storing only the other rows would leave runs that a second, complete try cannot match."""
        if rows["unknown_direction"].null_count() < rows.height:
            line, problem = rows.select(LINE, "unknown_direction").drop_nulls().row(0)
            raise InputError(self._table.source, problem, line)

    def _warn_of(self, repeats: pl.DataFrame) -> None:
        firsts = repeats.select(LINE, "test_id").unique(
            "test_id", keep="first", maintain_order=True
        )
        for line, test_id in firsts.iter_rows():
            if test_id in self._repeated or len(self._repeated) > _MOST_REPEAT_WARNINGS:
                continue
            self._repeated.add(test_id)
            note = f"{test_id} is repeated in one run; kept apart as {test_id} #2"
            if len(self._repeated) > _MOST_REPEAT_WARNINGS:
                note = "further tests are repeated too; a run_id column tells runs apart"
            self._table.warnings.append(f"{self._table.source}:{line}: {note}")


def _shortened(reject: Reject) -> Reject:
    return reject._replace(text=reject.text[:_LONGEST_REJECT])


def _in_normal_units(rows: pl.DataFrame) -> pl.DataFrame:
    """Settle `value` and `baseline_value`, which win over `ops` and `baseline_ops`."""
    uses_ops, unit = pl.col(USES_OPS), pl.col("unit")
    baseline, baseline_ops = pl.col("baseline_value"), pl.col("baseline_ops")
    rows = rows.with_columns(
        value=pl.when(uses_ops).then("ops").otherwise("value"),
        baseline_value=pl.when(uses_ops)
        .then(pl.coalesce(baseline_ops, baseline))
        .otherwise(baseline),
    )
    multiplier, exponent = pl.col("multiplier"), pl.col("exponent")
    if rows.select(((multiplier != 1) | (exponent != 0)).any()).item():
        rows = rows.with_columns(
            scaled(pl.col(name), multiplier, exponent).alias(name) for name in _SCALED_COLUMNS
        )
    if rows["baseline_ops"].null_count() == rows.height:
        return rows
    in_seconds = pl.when((unit == "s") & (baseline_ops > 0)).then(1 / baseline_ops)
    in_unit = pl.when(unit == "ops/s").then(baseline_ops).otherwise(in_seconds)
    return rows.with_columns(baseline.fill_null(in_unit))
