"""Wide CSV, as Apache Otava reads it: a row for each run and a column for each metric.

Each numeric column is a test of its own or, where a column names the test, one of its metrics.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..tables import columns
from ..tables.delimited import delimited_table
from ..tables.dialect import Dialect, candidates
from ..tables.figures import FigureReader, first_filled, looks_numeric
from ..tables.long import read_long
from ..tables.quantities import has_units, with_units_apart
from ..tables.table import LINE, PROBLEM, TEXT, Piece, Table, column_key, tidy
from ..values.times import is_day_number, parse_time
from ..values.units import is_unit

_DESCRIBING = {*columns.RUN_COLUMNS, "test_id", "status"} - {"source"}
_PLACING = {"commit_sha", "run_at", "committed_at"}
# Columns that hold numbers without measuring anything.
_LABELS = re.compile(
    r"|(.+_)?(id|index|number|no|version|hash|sha)|build|run|row|iterations|unnamed_\d+"
)
# Only units that a header cannot mean otherwise: in `latency_min`, min is a statistic.
_AMOUNT = r"[nu\u03bcm]?s|secs?|seconds|bytes|[kmg]i?b|[km]?ops|[rq]ps|[kmg]bps"
_HEADERS_WITH_UNIT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<name>.*\S) ?[(\[](?!min[)\]])(?P<unit>[^()\[\]]+)[)\]]",
        rf"(?P<name>.+)[ _](?P<unit>(?:{_AMOUNT})(?:/\w+)?)",
        rf"(?P<unit>{_AMOUNT}|\w+/(?:s|sec|second|op|iter))(?P<name>)",
    )
]
_UNIT = " unit"


class _Metric(NamedTuple):
    name: str
    unit: str


def recognises(document: Document) -> bool:
    """Any table may have a date and numbers, so it takes a little more to pass for results."""
    dialect = _dialect(document)
    if dialect is None or columns.is_other_view(dialect.header):
        return False
    names = _names(dialect)
    if _unit_columns(dialect, names):
        return True
    metrics = [
        _metric(header)
        for position, header in enumerate(dialect.header)
        if names[position] not in (None, *_DESCRIBING) and looks_numeric(dialect.sampled(position))
    ]
    has_otavas_time = any(column_key(header) in ("time", "timestamp") for header in dialect.header)
    is_placed = "commit_sha" in names or ("run_at" in names and has_otavas_time)
    return bool(metrics) and (is_placed or any(metric.unit for metric in metrics))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    dialect = _dialect(document)
    if dialect is None:
        problem = "no header row was found; it needs a time or commit column, and one per metric"
        raise InputError(document.source, problem)
    if any(re.fullmatch("(.+_)?units?", column_key(name)) for name in dialect.header):
        problem = f"has a column of units, so it {columns.NEEDED}"
        raise InputError(document.source, problem, dialect.header_line)
    names = _names(dialect)
    columns.refuse_repeated(document.source, names, dialect.header_line)
    wide = delimited_table(document, dialect, names, results_per_row=len(names))
    wide = with_units_apart(wide, _unit_columns(dialect, names))
    headers = {
        name: header
        for name, header in zip(names, dialect.header, strict=True)
        if name and name not in _DESCRIBING
    }
    numeric = _numeric_columns(wide, list(headers))
    if not numeric:
        raise InputError(document.source, "has no column of numbers", dialect.header_line)
    used = [name if name in _DESCRIBING or name in numeric else None for name in names]
    wide.warnings.extend(columns.ignored_note(document.source, dialect.header, used))
    metrics = {name: _metric(headers[name]) for name in headers if name in numeric}
    figures = FigureReader(wide, metrics)
    long = replace(
        wide, pieces=lambda: (_unpivot(piece, metrics, figures) for piece in wide.pieces())
    )
    yield from read_long(long, hints, columns.partition_values(document.path))


def _dialect(document: Document) -> Dialect | None:
    def is_header(header: list[str]) -> bool:
        is_prose = any('"' in name or "{" in name for name in header)
        return not is_prose and not _PLACING.isdisjoint(columns.known_names(header))

    found = (each for each in candidates(document, is_header) if _is_table(each))
    return next(found, None)


def _is_table(dialect: Dialect) -> bool:
    """Unlike a title row such as `Date,2024-03-01`, a header has rows like it, and no figures."""
    has_figures = any(re.fullmatch(r"\d[\d\s.,:/+TZ-]*", name.strip()) for name in dialect.header)
    fitting = sum(len(row) == len(dialect.header) for row in dialect.sample)
    return not has_figures and fitting * 2 >= len(dialect.sample) > 0


def _names(dialect: Dialect) -> list[str | None]:
    """The name of each column that describes a run, and a placeholder for each possible metric."""
    header = list(dialect.header)
    for position, text in enumerate(header):
        if column_key(text) == "time" and _holds_durations(dialect.sampled(position)):
            header[position] = "duration"
    names: list[str | None] = []
    for position, name in enumerate(columns.known_names(header)):
        is_label = _LABELS.fullmatch(column_key(header[position]))
        metric = None if is_label else f"column {position + 1} ({dialect.header[position].strip()})"
        names.append(name if name in _DESCRIBING else metric)
    return names


def _unit_columns(dialect: Dialect, names: Sequence[str | None]) -> dict[str, str]:
    """The metrics whose cells have units, each with the column that is to hold those."""
    return {
        name: name + _UNIT
        for position, name in enumerate(names)
        if name and name not in _DESCRIBING and has_units(dialect.sampled(position))
    }


def _holds_durations(texts: Sequence[str]) -> bool:
    return has_units(texts) or (looks_numeric(texts) and not any(map(_is_time, texts)))


def _is_time(text: str) -> bool:
    try:
        parse_time(text)
    except ValueError:
        return is_day_number(text)
    return True


def _metric(header: str) -> _Metric:
    """`latency (ms)`, `p99_ms` and `ops_per_sec` have a unit; `insert (cold)` has none."""
    header = " ".join(unicodedata.normalize("NFKC", tidy(header)).split())
    with_slashes = re.sub("[ _]per[ _]", "/", header, flags=re.IGNORECASE)
    for pattern in _HEADERS_WITH_UNIT:
        match = pattern.fullmatch(with_slashes)
        if match and is_unit(match["unit"]):
            return _Metric(_plain_name(match["name"] or header), match["unit"])
    return _Metric(_plain_name(header), "")


def _plain_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_")


def _numeric_columns(wide: Table, names: list[str]) -> set[str]:
    """A column is judged by its first filled cells, which come late if the metric is a new one."""
    numeric: set[str] = set()
    undecided = set(names)
    for piece in wide.pieces():
        samples = {name: first_filled(piece.cells[name].drop_nulls()) for name in undecided}
        numeric |= {name for name, sample in samples.items() if looks_numeric(sample)}
        undecided = {name for name, sample in samples.items() if not sample}
        if not undecided:
            break
    return numeric


def _unpivot(piece: Piece, metrics: dict[str, _Metric], figures: FigureReader) -> Piece:
    """The piece as a long table, without its empty cells."""
    cells = piece.cells
    shared = cells.select(LINE, *_DESCRIBING.intersection(cells.columns))
    names_tests = "test_id" in cells
    if not names_tests and "run_id" not in cells:
        shared = shared.with_columns(run_id=LINE)
    shared = shared.with_columns(cells.select(piece.row_text.alias(TEXT)))
    frames = []
    for column, (name, unit) in metrics.items():
        numbers, problems = figures.read(cells, column)
        problem, units = pl.lit(problems, pl.String), pl.lit(unit or None, pl.String)
        if column + _UNIT in cells:
            units = pl.lit(cells[column + _UNIT]).fill_null(units)
            no_unit = pl.when(units.is_null() & numbers.is_not_null())
            problem = problem.fill_null(no_unit.then(pl.lit(f"{column} has no unit in this row")))
        is_named = pl.lit(names_tests) | (units == "%") | units.is_null()
        frames.append(
            shared.with_columns(
                problem.alias(PROBLEM),
                test_id=pl.col("test_id") if names_tests else pl.lit(name),
                metric=pl.when(is_named).then(pl.lit(name)),  # else after its unit
                unit=units,
                value=numbers,
            ).filter(cells[column].str.strip_chars() != "")
        )
    return Piece(pl.concat(frames).sort(LINE, maintain_order=True), pl.col(TEXT), piece.rejects)
