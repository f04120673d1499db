"""JMH's report, from `-rf json`, `csv` or `scsv`. A benchmark's modes are metrics of one test."""

import re
from collections.abc import Iterator
from functools import partial
from math import fsum, isnan, sqrt
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document
from ..tables.table import Table
from ..values.fields import number, optional_count, string, value_at
from ..values.numbers import whole_digits
from .shared.metadata import metadata
from .shared.records import (
    find_sheet,
    listed_records,
    measure_each,
    measure_rows,
    opens_with,
    parametrized,
)

# The other modes, thrpt and avgt, give the plain `ops` and `time` that their units imply.
_MODE_METRICS = {"sample": "sample_time", "ss": "single_shot_time"}
_COLUMNS = ("Benchmark", "Mode", "Threads", "Samples", "Score", "Unit")
_OTHER_COLUMN = re.compile(r"param: ?(.+)|score error.*|", re.IGNORECASE)
_METADATA = {"jdkVersion": "java", "vmName": "jvm", "vmVersion": "jvm_version", "jmhVersion": "jmh"}


def recognises(document: Document) -> bool:
    return opens_with(document, "[", "benchmark", "primaryMetric") or bool(_sheet(document))


def read(document: Document) -> Iterator[Finding]:
    if sheet := _sheet(document):
        yield Run(document.source)
        yield from measure_rows(sheet, partial(_measure_csv, _reformatted(sheet)))
        return
    records = listed_records(document, document.json(), "benchmark")
    software = {key: value_at(records, 0, 1, name) for name, key in _METADATA.items()}
    yield Run(document.source, metadata=metadata(software))
    yield from measure_each(records, _measure_json)


def named_test(name: str, params: dict[str, Any] | None, threads: object) -> Measurement:
    if not (count := optional_count(number(threads or 1))):
        raise ValueError(f"{threads} is not a number of threads")
    return parametrized(name, params).with_settings({} if count == 1 else {"threads": str(count)})


def _sheet(document: Document) -> Table | None:
    """With further columns, such as a commit, it is someone's table and no longer JMH's report."""
    sheet = find_sheet(document, *_COLUMNS)
    others = set(sheet.header) - set(_COLUMNS) if sheet else ()
    return sheet if all(map(_OTHER_COLUMN.fullmatch, others)) else None


def _measure_json(row: dict[str, Any]) -> Iterator[Measurement]:
    test = named_test(row["benchmark"], row.get("params"), row.get("threads"))
    mode = string(row["mode"])
    yield from _labelled(_scored(test, row["primaryMetric"]), mode, "")
    for label, metric in (row.get("secondaryMetrics") or {}).items():
        yield from _labelled(_scored(test, metric), mode, label)


def _reformatted(sheet: Table) -> set[str]:
    """The columns where 10.0 and 1,000 are another program's way to write a whole number."""
    is_original = '"Benchmark"' in sheet.document.head  # JMH quotes its header
    whole = (each for each in sheet.columns if all(map(whole_digits, each.filled())))
    return set() if is_original else {column.heading for column in whole}


def _measure_csv(reformatted: set[str], row: dict[str, str]) -> Iterator[Measurement]:
    """A secondary metric has a row of its own, named `benchmark:label`."""
    name, _, label = row["Benchmark"].partition(":")
    params = {
        param[1]: (column in reformatted and whole_digits(value)) or value
        for column, value in row.items()
        if value and (param := _OTHER_COLUMN.fullmatch(column)) and param[1]
    }
    test = named_test(name, params, number(row["Threads"])).but(
        unit_text=row["Unit"], value=number(row["Score"] or "NaN"), samples=number(row["Samples"])
    )
    return _labelled(test, row["Mode"], label)


def _labelled(score: Measurement, mode: str, label: str) -> Iterator[Measurement]:
    name = label.lstrip("\N{MIDDLE DOT}")  # which marked a profiler's metrics before JMH 1.37
    if not label:
        yield score.but(metric=_MODE_METRICS.get(mode))
    elif not isnan(score.value or 0):  # profilers that print text score NaN
        is_cost = name.startswith("gc.")
        yield score.but(metric=f"{mode}:{name}", higher_is_better=False if is_cost else None)


def _scored(test: Measurement, metric: dict[str, Any]) -> Measurement:
    """JMH's own score. Its `scoreError` narrows with more iterations, so is not the spread."""
    counted = _observations(metric)
    samples = sum(count for _, count in counted)
    spread = None
    if samples > 1:
        mean = fsum(value * count for value, count in counted) / samples
        spread = sqrt(fsum((value - mean) ** 2 * count for value, count in counted) / (samples - 1))
    return test.but(
        unit_text=metric["scoreUnit"],
        value=number(metric["score"]),
        spread=spread,
        maximum=max((value for value, _ in counted), default=None),
        median=value_at(metric, "scorePercentiles", "50.0"),
        minimum=min((value for value, _ in counted), default=None),
        samples=samples,
    )


def _observations(metric: dict[str, Any]) -> list[tuple[float, int]]:
    """Each observed value with its count, over all forks and iterations."""
    if forks := metric.get("rawDataHistogram"):
        histograms = (histogram for fork in forks for histogram in fork)
        return [(number(value), int(count)) for bins in histograms for value, count in bins]
    return [(number(value), 1) for fork in metric.get("rawData") or () for value in fork]
