"""JMH's JSON, from `-rf json`. Each mode of a benchmark is a metric of one test."""

from collections.abc import Iterator
from math import fsum, isnan, sqrt
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..hints import Hints
from ..source.document import Document
from .shared.measurements import Measurement, one_run, with_params
from .shared.records import (
    listed_records,
    measure_each,
    number,
    opens_with,
    optional_count,
    param_values,
    string,
)

# The other modes, thrpt and avgt, give the plain `ops` and `time` that their units imply.
_MODE_METRICS = {"sample": "sample_time", "ss": "single_shot_time"}


def recognises(document: Document) -> bool:
    return opens_with(document, "[", "benchmark", "primaryMetric")


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    records = listed_records(document, document.json(), "benchmark")
    yield one_run(BatchBuilder(document.source), measure_each(records, _measure), hints)


def _measure(row: dict[str, Any]) -> Iterator[Measurement]:
    params, mode = param_values(row.get("params")), string(row["mode"])
    test = Measurement(with_params(string(row["benchmark"]), params), "", None, params=params)
    yield _scored(test, row["primaryMetric"])._replace(metric=_MODE_METRICS.get(mode))
    for label, figures in (row.get("secondaryMetrics") or {}).items():
        name = label.lstrip("\N{MIDDLE DOT}")  # which marked a profiler's metrics before JMH 1.37
        if not isnan(number(figures["score"])):  # profilers that print text score NaN
            yield _scored(test, figures)._replace(
                metric=f"{mode}:{name}", higher_is_better=False if name.startswith("gc.") else None
            )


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
        samples=optional_count(samples),
    )


def _observations(figures: dict[str, Any]) -> list[tuple[float, int]]:
    """Each observed value with its count, over all forks and iterations."""
    if forks := figures.get("rawDataHistogram"):
        histograms = (histogram for fork in forks for histogram in fork)
        return [(number(value), int(count)) for bins in histograms for value, count in bins]
    return [(number(value), 1) for fork in figures.get("rawData") or () for value in fork]
