"""The columns of a bot's table, and the results in its rows."""

import html
import re
from collections.abc import Sequence
from decimal import Decimal

from ..batch import Result
from ..values.units import normalise, rate_spread

_NAME_COLUMNS = ("fullname", "name", "benchmark")
_BASELINE = " on repo head"
_RANKED_COLUMNS = {"pr ops": "ops", "main ops": f"ops{_BASELINE}"}
# The metric that each statistic gives, in order of preference.
_METRICS = {
    "ops": "ops", "mean": "ops", "median": "median_ops", "min": "min_time", "max": "max_time",
}  # fmt: skip
_TIMES = ("mean", "max", "stddev")  # that are kept beside any metric
_NOT_AVAILABLE = ("n/a", "nan", "-", "")
_QUANTITY = re.compile(r"([0-9]{1,30}(?:,[0-9]{3}){0,9}(?:\.[0-9]*)?(?:e[+-]?[0-9]{1,2})?) *(.*)")
_CODE = re.compile(r"(`+)(.*?)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,30};")


class Columns:
    """What each cell of a row means."""

    def __init__(self, header: Sequence[str], is_median: bool) -> None:
        headings = [" ".join(cell.replace("`", "").strip("* ").lower().split()) for cell in header]
        self.headings = [_RANKED_COLUMNS.get(each, each) for each in headings]
        self.is_ranked = "pr ops" in headings
        self._implied_unit = "ops/sec" if self.is_ranked else ""
        self.has_baseline = any(_BASELINE in each for each in self.headings)
        self.name = next((each for each in _NAME_COLUMNS if each in headings), "")
        self._times = [each for each in _TIMES if each in headings]
        # The best statistic that the table prints, and the compared one if that is another.
        compared = [each for each in _METRICS if each + _BASELINE in self.headings]
        baselines = {_METRICS[each]: each + _BASELINE for each in compared}
        self.metrics: dict[str, tuple[str, str]] = {}
        for statistic, metric in _METRICS.items():
            if statistic in self.headings and (not self.metrics or metric in baselines):
                name = "median_ops" if self.is_ranked and is_median else metric
                self.metrics.setdefault(name, (statistic, baselines.get(metric, "")))

    def results(self, line: int, cells: Sequence[str], is_markdown: bool) -> list[Result]:
        """The row's results, or ValueError with the cause."""
        if len(cells) != len(self.headings):
            raise ValueError(f"expected {len(self.headings)} cells but found {len(cells)}")
        row = dict(zip(self.headings, map(str.strip, cells), strict=True))
        name = _rendered(row[self.name]) if is_markdown else row[self.name].strip("`")
        times = {each: self._value(row, each, "s")[0] for each in self._times}
        mean, longest, stddev = map(times.get, _TIMES)
        rounds = row.get("rounds", "").replace(",", "")
        samples = int(rounds) if rounds.isdecimal() and len(rounds) < 19 else None
        results = []
        for metric, (column, baseline_column) in self.metrics.items():
            unit = "ops/s" if (is_rate := metric.endswith("ops")) else "s"
            value, printed_unit = self._value(row, column, unit)
            baseline, _ = self._value(row, baseline_column, unit)
            spread = rate_spread(stddev, value) if stddev and is_rate else stddev
            results.append(
                Result(
                    0, line, name, metric, unit, printed_unit, is_rate, value, baseline, mean,
                    longest, spread, samples, "skipped" if value is None else "ok",
                )
            )  # fmt: skip
        return results

    def _value(self, row: dict[str, str], column: str, unit_name: str) -> tuple[float | None, str]:
        """A cell's value in that unit, and its unit as printed."""
        own_unit = "ops/s" if column[:3] == "ops" else "s"
        match = _QUANTITY.fullmatch(cell := row.get(column, ""))
        if not match and cell.lower() in _NOT_AVAILABLE:
            return None, self._implied_unit or own_unit
        if (
            not match
            or (unit := normalise(printed := match[2] or self._implied_unit)).name != own_unit
        ):
            kind = "a time, such as 1.5ms" if own_unit == "s" else "a rate, such as 12.5 Ops/s"
            raise ValueError(f"{cell[:40]!r} is not {kind}")
        value = float(Decimal(match[1].replace(",", "")) * unit.factor)
        if own_unit != unit_name and value == 0:
            raise ValueError("a time of zero gives no rate")
        return value if own_unit == unit_name else 1 / value, printed


def _rendered(cell: str) -> str:
    """A name as GitHub shows it, so that a comment and its saved page name the same tests.

    Underscores and asterisks stay, as no bot means emphasis by those in a test's name.
    """
    if cell.startswith("**") and cell.endswith("**"):
        cell = cell[2:-2]
    if cell.startswith("`") and (code := _CODE.fullmatch(cell)):
        return code[2].strip().replace("\\|", "|")  # the one escape that a table undoes in code
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), cell.strip("`"))
