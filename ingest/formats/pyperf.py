"""pyperf's and pyperformance's JSON, from `-o FILE`. Warm-ups and calibration are left out."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..hints import Hints
from ..source.document import Document
from ..values.fields import text_at, time_at, value_at
from .shared.measurements import Measurement, one_run
from .shared.records import listed_records, measure_each, number, opens_with, string


def recognises(document: Document) -> bool:
    return any(
        opens_with(document, "{", "benchmarks", "runs", key)
        for key in ("values", "warmups", "samples")
    )


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    suite = document.json()
    records = listed_records(document, value_at(suite, "benchmarks"), "runs")
    shared = value_at(suite, "metadata") or {}
    builder = BatchBuilder(document.source)
    read_time = partial(time_at, warn=builder.warn)
    dates = [read_time(benchmark, "runs", 0, "metadata", "date") for _, benchmark in records]
    yield one_run(
        builder,
        measure_each(records, partial(_measure, shared)),
        hints,
        run_at=min(filter(None, dates), default=read_time(shared, "date")),
        host=text_at(shared, "hostname"),
        # pyperformance adds these when it builds Python itself.
        commit_sha=text_at(shared, "commit_id"),
        committed_at=read_time(shared, "commit_date"),
    )


def _measure(shared: dict[str, Any], benchmark: dict[str, Any]) -> list[Measurement]:
    """pyperf moves the metadata that all benchmarks share, even a name, to the top of the file."""
    metadata = shared | benchmark.get("metadata", benchmark.get("common_metadata", {}))
    values = [
        number(value)
        for run in benchmark["runs"]
        for value in run.get("values", run.get("samples", ()))  # `samples` before pyperf 0.9.6
    ]
    if not values:
        raise ValueError("the benchmark has no values, only warm-ups")
    test = Measurement(string(metadata["name"]), string(metadata.get("unit", "second")), None)
    return [test.over(values)]
