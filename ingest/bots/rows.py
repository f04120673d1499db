"""The columns of a bot's table, and the results in its rows."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple, Self

from ..batch import Result
from ..values.numbers import parse_number
from ..values.rates import rate_spread
from ..values.units import normalise
from .markdown import rendered

_NAME_COLUMNS = ("fullname", "name", "benchmark")
_BASELINE_SUFFIX = " on repo head"
_RANKED_COLUMNS = {"pr ops": "ops", "main ops": f"ops{_BASELINE_SUFFIX}"}
_NOT_AVAILABLE = ("n/a", "nan", "-", "")
_QUANTITY = re.compile(r"([0-9][0-9.,]*(?:e[+-]?[0-9]+)?)(.*)")

# The commenter's own spellings. Any other goes through `units`.
_EXPONENTS = {
    "s": "", "ms": "e-3", "μs": "e-6", "ns": "e-9", "Ops/s": "", "KOps/s": "e3", "MOps/s": "e6",
}  # fmt: skip
_PLAIN_CELLS = {
    "s": re.compile(r"^ *+([0-9]++\.[0-9]++)([mμn]?s) *+$", re.MULTILINE),
    "ops/s": re.compile(r"^ *+([0-9]++\.[0-9]++) ([KM]?Ops/s) *+$", re.MULTILINE),
}

Row = tuple[int, Sequence[str]]  # its line, and its cells


class _Metric(NamedTuple):
    name: str
    unit: str


# The metric that each statistic gives, in order of preference.
_METRICS = {
    "ops": _Metric("ops", "ops/s"),
    "mean": _Metric("ops", "ops/s"),
    "median": _Metric("median_ops", "ops/s"),
    "min": _Metric("min_time", "s"),
    "max": _Metric("max_time", "s"),
}


class _Column(NamedTuple):
    position: int
    unit: str  # what its cells must measure
    implied_unit: str = ""  # where its cells are bare numbers


class _Series(NamedTuple):
    metric: _Metric
    value: _Column
    baseline: _Column | None


class Columns:
    """What each cell of a row means."""

    def __init__(self, headings: Sequence[str], is_median: bool, is_markdown: bool) -> None:
        self._name_in = rendered if is_markdown else lambda cell: cell.strip().strip("`")
        self.count = len(headings)
        self.is_ranked = "pr ops" in headings
        self.has_baseline = self.is_ranked or any(_BASELINE_SUFFIX in each for each in headings)
        positions = {_RANKED_COLUMNS.get(each, each): at for at, each in enumerate(headings)}
        self._name = next(positions[each] for each in _NAME_COLUMNS if each in positions)
        self._rounds = positions.get("rounds")
        implied_unit = "ops/sec" if self.is_ranked else ""
        columns = {
            heading: _Column(at, "ops/s" if heading.startswith("ops") else "s", implied_unit)
            for heading, at in positions.items()
        }
        self._times = [columns.get(each) for each in ("mean", "max", "stddev")]
        self._series = _series_in(columns)
        if self.is_ranked and is_median:
            self._series = [each._replace(metric=_METRICS["median"]) for each in self._series]

    @classmethod
    def of_header(cls, cells: Sequence[str], is_median: bool, is_markdown: bool) -> Self | None:
        """None unless the cells head a column of test names and a column of figures."""
        headings = [" ".join(cell.replace("`", "").strip("* ").lower().split()) for cell in cells]
        if not any(each in headings for each in _NAME_COLUMNS):
            return None
        columns = cls(headings, is_median, is_markdown)
        return columns if columns._series else None

    def results(self, rows: Sequence[Row], run: int) -> list[Result]:
        """The rows' results, or ValueError with the cause if any row is bad."""
        lines, cells_by_row = zip(*rows, strict=True)
        if wrong := set(map(len, cells_by_row)) - {self.count}:
            raise ValueError(f"expected {self.count} cells but found {wrong.pop()}")
        cells = list(zip(*cells_by_row, strict=True))
        names = list(map(self._name_in, cells[self._name]))
        means, maxima, stddevs = (_figures(cells, each, "s")[0] for each in self._times)
        counts = map(_count, cells[self._rounds]) if self._rounds is not None else repeat(None)
        facts = list(zip(lines, names, means, maxima, stddevs, counts, strict=False))
        results = []
        for (metric, unit), column, baseline_column in self._series:
            is_rate = unit != "s"
            values, printed_units = _figures(cells, column, unit)
            baselines = _figures(cells, baseline_column, unit)[0]
            results += [
                Result(
                    run, line, name, metric, unit, printed_unit, is_rate, value, baseline,
                    mean_s, max_s, rate_spread(stddev, value) if stddev and is_rate else stddev,
                    samples, "skipped" if value is None else "ok",
                )
                for (line, name, mean_s, max_s, stddev, samples), value, printed_unit, baseline
                in zip(facts, values, printed_units, baselines, strict=True)
            ]  # fmt: skip
        return results


def _series_in(columns: dict[str, _Column]) -> list[_Series]:
    """The best statistic that the table prints, and the compared one if that is another."""
    baselines = {
        metric: columns[statistic + _BASELINE_SUFFIX]
        for statistic, metric in _METRICS.items()
        if statistic + _BASELINE_SUFFIX in columns
    }
    series: dict[_Metric, _Series] = {}
    for statistic, metric in _METRICS.items():
        if statistic in columns and (not series or metric in baselines):
            series.setdefault(metric, _Series(metric, columns[statistic], baselines.get(metric)))
    return list(series.values())


def _figures(
    cells: Sequence[Sequence[str]], column: _Column | None, unit: str
) -> tuple[Sequence[float | None], Sequence[str]]:
    """A column's values in `unit`, and their units as printed."""
    if column is None:
        return [None] * len(cells[0]), ()
    values, printed_units = _quantities(cells[column.position], column)
    return values if column.unit == unit else list(map(_inverse, values)), printed_units


def _quantities(
    cells: Sequence[str], column: _Column
) -> tuple[Sequence[float | None], Sequence[str]]:
    plain = _PLAIN_CELLS[column.unit].findall("\n".join(cells))
    if len(plain) == len(cells):
        # Adding an exponent to the text keeps the printed digits exact, and is fast.
        values = [float(digits + _EXPONENTS[printed]) for digits, printed in plain]
        return values, [printed for _, printed in plain]
    quantities = [_quantity(cell.strip(), column) for cell in cells]
    return [value for value, _ in quantities], [printed for _, printed in quantities]


def _quantity(cell: str, column: _Column) -> tuple[float | None, str]:
    if cell.lower() in _NOT_AVAILABLE:
        return None, column.implied_unit or column.unit
    match = _QUANTITY.fullmatch(cell) if len(cell) < 100 else None
    printed_unit = (match[2].strip() or column.implied_unit) if match else ""
    if not match or (unit := normalise(printed_unit)).name != column.unit:
        kind = "a time, such as 1.5ms" if column.unit == "s" else "a rate, such as 12.5 Ops/s"
        raise ValueError(f"{cell[:40]!r} is not {kind}")
    return unit.scale(parse_number(match[1], ".")), printed_unit


def _inverse(value: float | None) -> float | None:
    if value == 0:
        raise ValueError("a time of zero gives no rate")
    return None if value is None else 1 / value


def _count(cell: str) -> int | None:
    digits = cell.strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 19 else None
