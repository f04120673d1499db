"""The columns of a bot's table, and the results in one of its rows."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from benchhouse.ingest.batch import Result
from benchhouse.ingest.numbers import parse_number
from benchhouse.ingest.units import normalise

_NAME_COLUMNS = ("fullname", "name", "benchmark")
_BASELINE_SUFFIX = " on repo head"
_RANKED_COLUMNS = {"pr ops": "ops", "main ops": f"ops{_BASELINE_SUFFIX}"}
_NOT_AVAILABLE = ("n/a", "nan", "-", "")
_QUANTITY = re.compile(r"([0-9][0-9.,]*(?:e[+-]?[0-9]+)?)(.*)")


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

    def __init__(self, headings: Sequence[str], is_median: bool) -> None:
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
        self._mean, self._max, self._stddev = map(columns.get, ("mean", "max", "stddev"))
        self._series = _series_in(columns)
        if self.is_ranked and is_median:
            self._series = [each._replace(metric=_METRICS["median"]) for each in self._series]

    @classmethod
    def of_header(cls, cells: Sequence[str], is_median: bool) -> Self | None:
        """None unless the cells head a column of test names and a column of figures."""
        headings = [" ".join(cell.replace("`", "").strip("* ").lower().split()) for cell in cells]
        if not any(each in headings for each in _NAME_COLUMNS):
            return None
        columns = cls(headings, is_median)
        return columns if columns._series else None

    def results(self, cells: Sequence[str], run: int, line: int) -> list[Result]:
        """The row's results, or ValueError with the cause."""
        if len(cells) != self.count:
            raise ValueError(f"expected {self.count} cells but found {len(cells)}")
        test_id = cells[self._name].strip().strip("`")
        mean_s = _quantity(cells, self._mean)[0] if self._mean else None
        max_s = _quantity(cells, self._max)[0] if self._max else None
        stddev = _quantity(cells, self._stddev)[0] if self._stddev else None
        samples = None if self._rounds is None else _count(cells[self._rounds])
        results = []
        for (metric, unit), column, baseline_column in self._series:
            value, printed_unit = _quantity(cells, column)
            if column.unit != unit:
                value = _inverse(value)
            baseline = None
            if baseline_column:
                baseline = _quantity(cells, baseline_column)[0]
                if baseline_column.unit != unit:
                    baseline = _inverse(baseline)
            is_rate = unit != "s"
            spread = rate_spread(stddev, value) if stddev is not None and is_rate else stddev
            results.append(
                Result(
                    run, line, test_id, metric, unit, printed_unit, is_rate, value, baseline,
                    mean_s, max_s, spread, samples, "skipped" if value is None else "ok",
                )
            )  # fmt: skip
        return results


def rate_spread(stddev_s: float | None, rate: float | None) -> float | None:
    """A spread of times as a spread of their rate: the same fraction of the value."""
    return None if stddev_s is None or rate is None else stddev_s * rate * rate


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


def _quantity(cells: Sequence[str], column: _Column) -> tuple[float | None, str]:
    """A cell's value in the column's unit, and the unit as printed."""
    cell = cells[column.position].strip()
    rest = cell.lstrip("0123456789.")
    if rest != cell and (known := _exponent(rest, column.unit)):
        try:
            # Adding the exponent to the text keeps the printed digits exact, and is fast.
            return float(cell[: -len(rest)] + known[0]), known[1]
        except ValueError:
            pass
    if cell.lower() in _NOT_AVAILABLE:
        return None, column.implied_unit or column.unit
    match = _QUANTITY.fullmatch(cell) if len(cell) < 100 else None
    printed_unit = (match[2].strip() or column.implied_unit) if match else ""
    if not match or (unit := normalise(printed_unit)).name != column.unit:
        kind = "a time, such as 1.5ms" if column.unit == "s" else "a rate, such as 12.5 Ops/s"
        raise ValueError(f"{cell[:40]!r} is not {kind}")
    return unit.scale(parse_number(match[1], ".")), printed_unit


@lru_cache(maxsize=64)
def _exponent(printed_unit: str, wanted: str) -> tuple[str, str] | None:
    """For a unit that is a power of ten times the wanted one: that power, and the unit's text."""
    if not printed_unit or len(printed_unit) > 10:
        return None
    unit = normalise(printed_unit)
    if unit.name != wanted or unit.factor.normalize().as_tuple().digits != (1,):
        return None
    return f"e{unit.factor.adjusted()}", printed_unit.strip()


def _inverse(value: float | None) -> float | None:
    if value == 0:
        raise ValueError("a time of zero gives no rate")
    return None if value is None else 1 / value


def _count(cell: str) -> int | None:
    digits = cell.strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 19 else None
