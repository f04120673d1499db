"""The benches of one run in a data.js, whose text fields each benchmark tool fills its own way."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from benchhouse.ingest.batch import Result
from benchhouse.ingest.bot_rows import rate_spread
from benchhouse.ingest.builder import BatchBuilder
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.numbers import parse_number
from benchhouse.ingest.units import Unit, direction, normalise

_STATED_DIRECTIONS = {"customBiggerIsBetter": True, "customSmallerIsBetter": False}
_NUMBER = r"\d{1,30}(?:\.\d{1,30})?(?:e[+-]?\d{1,3})?"
_RANGE = re.compile(rf"(?:stddev:|±|\+/?-)? ?({_NUMBER}) ?(\S{{0,20}})")
_PYTEST_EXTRA = re.compile(rf"mean: ({_NUMBER}) ([num]?)sec\nrounds: (\d{{1,18}})")
_PYTEST_EXPONENTS = {"": 1, "m": 1e3, "u": 1e6, "n": 1e9}
_SAMPLES = re.compile(r"(\d{1,18}) samples")
_CPU_TIME = re.compile(rf"\ncpu: ({_NUMBER}) (\w+)")


class Bench(NamedTuple):
    line: int | None
    name: str
    value: float
    unit: str
    range: str
    extra: str


def add_benches(
    builder: BatchBuilder,
    run: int,
    tool: str | None,
    records: Iterable[tuple[int | None, Any]],
    hints: Hints,
) -> None:
    for line, record in records:
        try:
            bench = _bench(line, record)
            for result in _results(bench, run, tool, hints):
                builder.add(result)
        except (ValueError, OverflowError) as error:
            builder.reject(line, str(record), str(error))


def _bench(line: int | None, record: Any) -> Bench:
    if not isinstance(record, dict) or not isinstance(name := record.get("name"), str):
        raise ValueError("the bench has no name")
    value = record.get("value")
    if type(value) is not float:
        value = parse_number(str(value))
    unit, spread, extra = record.get("unit"), record.get("range"), record.get("extra")
    return Bench(line, name, value, str(unit or ""), str(spread or ""), str(extra or ""))


def _results(bench: Bench, run: int, tool: str | None, hints: Hints) -> Iterator[Result]:
    if tool == "pytest" and bench.unit == "iter/sec":
        yield _pytest_result(bench, run)
    else:
        yield _result(bench, run, tool, hints)


def _pytest_result(bench: Bench, run: int) -> Result:
    extra, stddev = _PYTEST_EXTRA.match(bench.extra), _RANGE.fullmatch(bench.range)
    mean_s = float(extra[1]) / _PYTEST_EXPONENTS[extra[2]] if extra else None
    spread = rate_spread(float(stddev[1]), bench.value) if stddev else None
    return Result(
        run, bench.line, bench.name, "ops", "ops/s", bench.unit, True, bench.value,
        None, mean_s, None, spread, int(extra[3]) if extra else None,
    )  # fmt: skip


def _result(bench: Bench, run: int, tool: str | None, hints: Hints) -> Result:
    unit = normalise(bench.unit.partition("\t")[0])
    if tool in _STATED_DIRECTIONS:
        unit = unit._replace(higher_is_better=_STATED_DIRECTIONS[tool])
    value = unit.scale(bench.value)
    return Result(
        run=run,
        line=bench.line,
        test_id=bench.name,
        metric=unit.metric,
        unit=unit.name,
        original_unit=bench.unit,
        higher_is_better=direction(unit.metric, bench.name, unit, hints),
        value=value,
    )
