"""JMH's report, from `-rf json`, `csv` or `scsv`. A benchmark's modes are metrics of one test."""

import re
from collections.abc import Iterator
from math import fsum, isnan, sqrt
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..hints import Hints
from ..source.document import Document
from ..values.fields import value_at
from ..values.numbers import parse_number
from .shared.measurements import Measurement, one_run
from .shared.metadata import metadata
from .shared.records import (
    listed_records,
    measure_each,
    number,
    opens_with,
    optional_count,
    optional_number,
    parametrized,
    string,
)
from .shared.sheets import Header, find_header, sheet_records

# The other modes, thrpt and avgt, give the plain `ops` and `time` that their units imply.
_MODE_METRICS = {"sample": "sample_time", "ss": "single_shot_time"}
_COLUMNS = ("Benchmark", "Mode", "Threads", "Samples", "Score", "Unit")
_OTHER_COLUMN = re.compile(r"param: ?(.+)|score error.*|", re.IGNORECASE)
_METADATA = {"jdkVersion": "java", "vmName": "jvm", "vmVersion": "jvm_version", "jmhVersion": "jmh"}


def recognises(document: Document) -> bool:
    is_json = opens_with(document, "[", "benchmark", "primaryMetric")
    return is_json or bool(_header(document))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    if header := _header(document):
        records, measure = list(sheet_records(document, header)), _measure_csv
    else:
        records, measure = listed_records(document, document.json(), "benchmark"), _measure_json
    software = metadata({key: value_at(records, 0, 1, name) for name, key in _METADATA.items()})
    findings = measure_each(records, measure)
    yield one_run(BatchBuilder(document.source), findings, hints, metadata=software)


def named_test(name: str, params: dict[str, Any] | None, threads: object) -> Measurement:
    is_default = str(threads or 1) == "1"
    return parametrized(name, params).with_settings({} if is_default else {"threads": str(threads)})


def _header(document: Document) -> Header | None:
    """With further columns, such as a commit, it is someone's table and no longer JMH's report."""
    header = find_header(document, *_COLUMNS)
    others = set(header.names) - set(_COLUMNS) if header else ()
    return header if all(map(_OTHER_COLUMN.fullmatch, others)) else None


def _measure_json(row: dict[str, Any]) -> Iterator[Measurement]:
    test = named_test(string(row["benchmark"]), row.get("params"), row.get("threads"))
    mode = string(row["mode"])
    yield from _labelled(_scored(test, row["primaryMetric"]), mode, "")
    for label, figures in (row.get("secondaryMetrics") or {}).items():
        yield from _labelled(_scored(test, figures), mode, label)


def _measure_csv(row: dict[str, str]) -> Iterator[Measurement]:
    """A secondary metric has a row of its own, named `benchmark:label`."""
    name, _, label = row["Benchmark"].partition(":")
    params = {
        param[1]: value
        for column, value in row.items()
        if value and (param := _OTHER_COLUMN.fullmatch(column)) and param[1]
    }
    # JMH writes the locale's decimal mark, and six digits after it.
    score = row["Score"]
    value = float("nan") if score in ("NaN", "") else parse_number(score)
    test = named_test(name, params, int(number(row["Threads"])))._replace(
        unit_text=row["Unit"],
        value=value,
        samples=optional_count(number(row["Samples"])),
    )
    return _labelled(test, row["Mode"], label)


def _labelled(score: Measurement, mode: str, label: str) -> Iterator[Measurement]:
    name = label.lstrip("\N{MIDDLE DOT}")  # which marked a profiler's metrics before JMH 1.37
    if not label:
        yield score._replace(metric=_MODE_METRICS.get(mode))
    elif not isnan(score.value or 0):  # profilers that print text score NaN
        is_cost = name.startswith("gc.")
        yield score._replace(metric=f"{mode}:{name}", higher_is_better=False if is_cost else None)


def _scored(test: Measurement, figures: dict[str, Any]) -> Measurement:
    """JMH's own score. Its `scoreError` narrows with more iterations, so is not the spread."""
    counted = _observations(figures)
    samples = sum(count for _, count in counted)
    spread = None
    if samples > 1:
        mean = fsum(value * count for value, count in counted) / samples
        spread = sqrt(fsum((value - mean) ** 2 * count for value, count in counted) / (samples - 1))
    return test._replace(
        unit_text=string(figures["scoreUnit"]),
        value=number(figures["score"]),
        spread=spread,
        maximum=max((value for value, _ in counted), default=None),
        median=optional_number(value_at(figures, "scorePercentiles", "50.0")),
        minimum=min((value for value, _ in counted), default=None),
        samples=optional_count(samples),
    )


def _observations(figures: dict[str, Any]) -> list[tuple[float, int]]:
    """Each observed value with its count, over all forks and iterations."""
    if forks := figures.get("rawDataHistogram"):
        histograms = (histogram for fork in forks for histogram in fork)
        return [(number(value), int(count)) for bins in histograms for value, count in bins]
    return [(number(value), 1) for fork in figures.get("rawData") or () for value in fork]
