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
from .shared.metadata import from_local, mapping, metadata, stated_commit
from .shared.records import listed_records, measure_each, number, opens_with, string

# The rest changes from run to run, as the load does, or comes from environment variables.
_KEPT = {
    "cpu_model_name": "cpu", "cpu_count": "cpu_count", "cpu_config": "cpu_config",
    "platform": "os", "hostname": "host", "aslr": "aslr", "perf_version": "pyperf",
    "performance_version": "pyperformance", "python_implementation": "python_implementation",
    "python_compiler": "python_compiler", "python_cflags": "python_cflags",
}  # fmt: skip


def recognises(document: Document) -> bool:
    return any(
        opens_with(document, "{", "benchmarks", "runs", key)
        for key in ("values", "warmups", "samples")
    )


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    suite = document.json()
    records = listed_records(document, value_at(suite, "benchmarks"), "runs")
    shared = mapping(value_at(suite, "metadata"))
    builder = BatchBuilder(document.source)
    read_time = partial(time_at, warn=builder.warn)
    dates = [read_time(benchmark, "runs", 0, "metadata", "date") for _, benchmark in records]
    started = min(filter(None, dates), default=read_time(shared, "date"))
    yield one_run(
        builder,
        measure_each(records, partial(_measure, shared)),
        hints,
        run_at=from_local(started, builder, hints),
        host=text_at(shared, "hostname"),
        metadata=metadata(
            {"python": (text_at(shared, "python_version") or "").partition(" ")[0]},
            {key: shared.get(name) for name, key in _KEPT.items()},
        ),
        # pyperformance adds commit_id, commit_date and commit_branch when it builds Python itself.
        **stated_commit(shared, builder.warn),
    )


def _measure(shared: dict[str, Any], benchmark: dict[str, Any]) -> list[Measurement]:
    """pyperf moves the metadata that all benchmarks share, even a name, to the top of the file."""
    own = shared | benchmark.get("metadata", benchmark.get("common_metadata", {}))
    values = [
        number(value)
        for run in benchmark["runs"]
        for value in run.get("values", run.get("samples", ()))  # `samples` before pyperf 0.9.6
    ]
    if not values:
        raise ValueError("the benchmark has no values, only warm-ups")
    test = Measurement(string(own["name"]), string(own.get("unit", "second")), None)
    return [test.over(values)]
