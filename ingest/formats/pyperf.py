"""pyperf's and pyperformance's JSON, from `-o FILE`. Warm-ups and calibration are left out."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..builder import Finding, Measurement
from ..source.document import Document
from ..values.fields import mapping_at, number, text_at, time_at, value_at
from .shared.metadata import from_local, metadata, stated_run
from .shared.records import listed_records, measure_each, opens_with

# The rest changes from run to run, as the load does, or comes from environment variables.
_KEPT = {
    "cpu_model_name": "cpu", "cpu_count": "cpu_count", "cpu_config": "cpu_config",
    "platform": "os", "hostname": "host", "aslr": "aslr", "perf_version": "pyperf",
    "performance_version": "pyperformance", "python_implementation": "python_implementation",
    "python_compiler": "python_compiler", "python_cflags": "python_cflags",
}  # fmt: skip


def recognises(document: Document) -> bool:
    return opens_with(document, "{", "benchmarks", "runs", "values|warmups|samples")


def read(document: Document) -> Iterator[Finding]:
    suite = document.json()
    records = listed_records(document, value_at(suite, "benchmarks"), "runs")
    shared = mapping_at(suite, "metadata")
    read_time = partial(time_at, warn=document.warn)
    dates = [read_time(benchmark, "runs", 0, "metadata", "date") for _, benchmark in records]
    python = (text_at(shared, "python_version") or "").partition(" ")[0]
    # pyperformance adds commit_id, commit_date and commit_branch when it builds Python itself.
    yield stated_run(document, shared)._replace(
        run_at=from_local(document, min(filter(None, dates), default=read_time(shared, "date"))),
        host=text_at(shared, "hostname"),
        metadata=metadata({"python": python}, {key: shared.get(old) for old, key in _KEPT.items()}),
    )
    yield from measure_each(records, partial(_measure, shared))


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
    return [Measurement(own["name"], own.get("unit", "second")).over(values)]
