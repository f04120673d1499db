"""Turns a long table, one result to a row, into batches. Every tabular format ends up here."""

from collections.abc import Iterator, Mapping

import polars as pl

from ..batch import RESULT_SCHEMA, Batch, Reject
from ..builder import repeat_warning
from ..errors import InputError
from ..hints import Hints
from ..source.limits import MOST_BAD_ROWS, MOST_REPEATS
from ..values.plausible import NEGATIVE, NEVER_NEGATIVE
from .columns import FIGURE_COLUMNS
from .figures import FigureReader, scaled
from .repeats import Repeats
from .runs import RunIndex
from .series import USES_OPS, series_lookup
from .table import FILE, LINE, PROBLEM, Piece, Table, too_many_bad_rows

_COUNT_COLUMNS = ("samples", "source_line")
_SCALED_COLUMNS = ("value", "baseline_value", "spread")
_MOST_REPEAT_WARNINGS = 5


def read_long(
    table: Table, hints: Hints, defaults: Mapping[str, str], file_starts: list[int]
) -> Iterator[Batch]:
    """`defaults` stand in for run columns that the table lacks."""
    reader = _LongReader(table, hints, defaults)
    is_empty, has_results, bad_rows = True, False, 0
    for piece in table.pieces():
        if file_starts:
            files = pl.Series(FILE, file_starts).search_sorted(piece.cells[LINE], "right")
            piece.cells = piece.cells.with_columns(files)
        batch = Batch(rejects=piece.rejects) if piece.cells.is_empty() else reader.read(piece)
        if (bad_rows := bad_rows + len(batch.rejects)) > MOST_BAD_ROWS:
            raise too_many_bad_rows(batch.rejects[0])
        if not batch.results.is_empty() or batch.rejects:
            batch.rejects = [reject.shortened() for reject in batch.rejects]
            batch.warnings = table.warnings.copy()
            table.warnings.clear()
            is_empty, has_results = False, has_results or bool(batch.runs)
            yield batch
    if undirected := reader.undirected():
        if not has_results:
            raise InputError(table.source, undirected[0].reason, undirected[0].line)
        yield Batch(rejects=undirected)
    elif is_empty:
        yield Batch(warnings=[f"{table.source}: has no rows"])


class _LongReader:
    def __init__(self, table: Table, hints: Hints, defaults: Mapping[str, str]) -> None:
        self._table = table
        self._figures = FigureReader(table, FIGURE_COLUMNS)
        self._runs = RunIndex(table, defaults)
        self._repeats = Repeats()
        self._series = series_lookup(table, hints, self._repeats)
        self._repeated: set[str] = set()
        self._repeat_count = 0
        self._undirected: list[pl.DataFrame] = []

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
        rows = self._with_directions(rows)
        rows, repeats = self._repeats.rename(rows)
        self._repeat_count += repeats.height
        if self._repeat_count > MOST_REPEATS:
            problem = (
                f"more rows than the limit of {MOST_REPEATS:,} repeat a test within its run; "
                "tell them apart with --column param=HEADER or --column run_id=HEADER"
            )
            raise InputError(self._table.source, problem, repeats[LINE][0])
        self._warn_of(repeats)
        results = rows.select(RESULT_SCHEMA.names())
        batch = Batch(self._runs.take_new(results["run"]), results, rejects)
        if rows["inferred_from"].null_count() < rows.height:
            inferred = rows.select("inferred_from", "higher_is_better").drop_nulls()
            batch.inferred_directions = dict(inferred.unique(maintain_order=True).iter_rows())
        return batch

    def undirected(self) -> list[Reject]:
        """One reject for each metric of unknown direction, as it may be in every run."""
        if not self._undirected:
            return []
        groups = pl.concat(self._undirected).group_by("unknown_direction", maintain_order=True)
        tests = pl.col("test_id").unique(maintain_order=True).str.join(", ")
        return [
            Reject(self._table.source, line, text, reason).shortened()
            for reason, line, text in groups.agg(pl.first(LINE), tests).iter_rows()
        ]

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
        if (rows["value"] < 0).any():
            is_impossible = is_ok & (value < 0) & pl.col("metric").is_in(NEVER_NEGATIVE)
            checks.append(pl.when(is_impossible).then(pl.lit(NEGATIVE)))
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

    def _with_directions(self, rows: pl.DataFrame) -> pl.DataFrame:
        is_known = rows["unknown_direction"].is_null()
        if is_known.all():
            return rows
        unknown = rows.filter(~is_known).group_by(
            "unknown_direction", "test_id", maintain_order=True
        )
        self._undirected.append(unknown.agg(pl.first(LINE)))
        return rows.filter(is_known)

    def _warn_of(self, repeats: pl.DataFrame) -> None:
        firsts = repeats.select(LINE, "test_id").unique(
            "test_id", keep="first", maintain_order=True
        )
        for line, test_id in firsts.iter_rows():
            if test_id in self._repeated or len(self._repeated) > _MOST_REPEAT_WARNINGS:
                continue
            self._repeated.add(test_id)
            note = repeat_warning(test_id)
            if len(self._repeated) == 1:
                note += "; if a column tells them apart, pass --column param=HEADER"
            if len(self._repeated) > _MOST_REPEAT_WARNINGS:
                note = "further tests are repeated too; a run_id column tells runs apart"
            self._table.warnings.append(f"{self._table.source}:{line}: {note}")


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
