"""The benches of one run in a data.js, given the ids and metrics of their tools' own files."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from math import gcd
from typing import Any

from ...batch import Result
from ...builder import BatchBuilder
from ...hints import Hints
from ...values.fields import text_at, value_at
from ...values.rates import rate_spread
from .. import custom_json, go, google_benchmark, jmh
from .measurements import Finding, Measurement, add_findings, fold_repetitions
from .records import Record, measure_each, number, string

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?(?:e[+-]?\d{1,3})?"
_PYTEST_FIGURES = re.compile(
    rf"(?:stddev: ({_NUMBER}))?\|(?:mean: ({_NUMBER}) ([mun]?)sec\nrounds: (\d{{1,18}}))?"
)
_PER_SECOND = {"": 1, "m": 1e3, "u": 1e6, "n": 1e9}
_SAMPLES = re.compile(r"(\d{1,18}) samples")
_GO_PROCS = re.compile(r"^(\d+) procs", re.MULTILINE)
_JMH_THREADS = re.compile(r"^threads: (\d+)", re.MULTILINE)
_JULIA_COUNTS = re.compile(rf"^(memory|allocs)=({_NUMBER})$", re.MULTILINE)
_GOOGLE_AGGREGATE = re.compile(r"_(?:mean|median|stddev|cv|BigO|RMS)$")


def add_benches(
    builder: BatchBuilder, run: int, tool: str | None, benches: list[Record], hints: Hints
) -> None:
    if tool == "pytest":
        benches = list(_add_pytest_benches(builder, run, benches))
    add_findings(builder, run, _DIALECTS.get(tool, _plain)(benches), hints)


def _add_pytest_benches(builder: BatchBuilder, run: int, benches: list[Record]) -> Iterator[Record]:
    """Adds the usual benches, which fill the largest histories, and yields any others."""
    for line, bench in benches:
        match bench:
            case {"name": str(name), "value": int(ops) | float(ops), "unit": "iter/sec"} if (
                type(ops) is not bool and 0 <= ops < 1e300
            ):
                figures = _PYTEST_FIGURES.match(f"{bench.get('range', '')}|{bench.get('extra')}")
                stddev, mean, prefix, rounds = figures.groups() if figures else [None] * 4
                mean_s = float(mean) / _PER_SECOND[prefix or ""] if mean else None
                spread = rate_spread(float(stddev), ops) if stddev else None
                builder.add(
                    Result(
                        run, line, name, "ops", "ops/s", "iter/sec", True, float(ops),
                        None, mean_s, None, spread, int(rounds) if rounds else None,
                    )
                )  # fmt: skip
            case _:
                yield line, bench


def _plain(benches: list[Record], **stated: Any) -> Iterator[Finding]:
    """`stated` are the fields that the tool implies for all of its benches."""

    def measure(bench: Any) -> list[Measurement]:
        samples = _SAMPLES.match(text_at(bench, "extra") or "")
        count = int(samples[1]) if samples else None
        return [custom_json.measure(bench)._replace(samples=count, **stated)]

    return measure_each(benches, measure)


def _cargo(benches: list[Record]) -> Iterator[Finding]:
    for found in _plain(benches):
        if isinstance(found, Measurement) and found.unit_text == "ns/iter":
            found = found._replace(metric="median_time")
        yield found


def _catch2(benches: list[Record]) -> Iterator[Finding]:
    """Catch2 prints the deviation in a unit of its own, which the action does not record."""
    return _plain(benches, spread=None)


def _julia(benches: list[Record]) -> Iterator[Finding]:
    def measure(bench: Any) -> Iterator[Measurement]:
        yield (time := custom_json.measure(bench))
        for name, count in _JULIA_COUNTS.findall(text_at(bench, "extra") or ""):
            yield Measurement(time.test_id, "B" if name == "memory" else name, float(count))

    return measure_each(benches, measure)


def _jmh(benches: list[Record]) -> Iterator[Finding]:
    def measure(bench: Any) -> list[Measurement]:
        found = custom_json.measure(bench)
        name, _, named_params = found.test_id.partition(" ( ")
        threads = _JMH_THREADS.search(text_at(bench, "extra") or "")
        params = json.loads(named_params.removesuffix(" )") or "{}")
        test = jmh.named_test(name, params, threads and threads[1])
        return [test._replace(unit_text=found.unit_text, value=found.value, spread=found.spread)]

    return measure_each(benches, measure)


def _google(benches: list[Record]) -> Iterator[Finding]:
    """Aggregates are no tests, but a mean stands in for repetitions that were not reported."""
    names = {text_at(bench, "name") for _, bench in benches}

    def measure(bench: Any) -> list[Measurement]:
        name = string(bench["name"])
        stem = _GOOGLE_AGGREGATE.sub("", name)
        if stem != name and (f"{stem}_stddev" in names or f"{stem}_BigO" in names):
            if stem in names or not name.endswith("_mean"):
                return []
            name = stem
        params = google_benchmark.params(name)
        return [custom_json.measure(bench)._replace(test_id=name, **params)]

    return fold_repetitions(measure_each(benches, measure))


def _go(benches: list[Record]) -> Iterator[Finding]:
    """A line of Go's output is one bench, often followed by a copy of each of its metrics."""
    lines: list[list[Finding]] = []
    whole = None
    for line, bench in benches:
        name, unit = text_at(bench, "name"), text_at(bench, "unit") or ""
        if whole and name == f"{whole} - {unit}":
            continue
        whole = name if len(unit.split()) > 1 else None
        lines.append(list(measure_each([(line, bench)], _measure_go)))
    return _fold_counts(lines)


def _measure_go(bench: Any) -> Iterator[Measurement]:
    unit = string(bench["unit"])
    name, _, package = string(bench["name"]).removesuffix(f" - {unit}").partition(" (")
    if procs := _GO_PROCS.search(text_at(bench, "extra") or ""):
        name += f"-{procs[1]}"
    test_id, params = go.full_id(name, package.removesuffix(")") or None), go.params(name)
    for found in go.measure(test_id, f"{number(bench['value'])!r} {unit}"):
        yield found._replace(**params)


def _fold_counts(lines: list[list[Finding]]) -> Iterator[Finding]:
    """`-count N` repeats every benchmark N times. Any other repeat is from another package."""
    groups = [list(group) for _, group in groupby(lines, key=_test_of)]
    count = gcd(*map(len, groups)) if len(groups) > 1 else 1
    for start in range(0, len(lines), count):
        findings = [found for line in lines[start : start + count] for found in line]
        yield from fold_repetitions(findings) if count > 1 else findings


def _test_of(findings: list[Finding]) -> str | None:
    first = value_at(findings, 0)
    return first.test_id if isinstance(first, Measurement) else None


_DIALECTS: dict[str | None, Callable[[list[Record]], Iterable[Finding]]] = {
    "cargo": _cargo,
    "catch2": _catch2,
    "customBiggerIsBetter": lambda benches: _plain(benches, higher_is_better=True),
    "customSmallerIsBetter": lambda benches: _plain(benches, higher_is_better=False),
    "go": _go,
    "googlecpp": _google,
    "jmh": _jmh,
    "julia": _julia,
}
