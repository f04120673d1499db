"""Google Benchmark's JSON, from `--benchmark_out=FILE` or `--benchmark_format=json`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..builder import BadRow, Finding, Measurement, fold_repetitions
from ..source.document import Document
from ..values.fields import mapping_at, string, text_at, time_at, value_at
from ..values.headings import read_heading
from ..values.units import normalise
from .shared.metadata import from_local, metadata, stated_run
from .shared.records import Record, listed_records, measure_each, opens_with, with_parts

# Every other number in a row is a counter.
_BOOKKEEPING = {
    "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads",
    "iterations", "real_time", "cpu_time",
}  # fmt: skip
_COUNTERS = {
    "bytes_per_second": ("throughput", "B/s"),
    "items_per_second": ("items_per_second", "items/s"),
    "allocs_per_iter": ("allocs", "allocs/iter"),
    "max_bytes_used": ("max_bytes_used", "B"),
    "total_allocated_bytes": ("total_allocated_bytes", "B"),
    "net_heap_growth": ("net_heap_growth", "B"),
}
_SETTING = re.compile(
    r"(?:manual|real|process)_time|(?:min_time|min_warmup_time|repeats|iterations):.*"
)
_NAMED_ARGUMENT = re.compile(r"(\w+):(?!:)(.*)")
_RENAMED_CONTEXT = {"host_name": "host", "num_cpus": "cpu_count", "cpu_model": "cpu"}
# These differ between runs of one machine. Any other key may be from --benchmark_context.
_PASSING_CONTEXT = ("date", "executable", "mhz_per_cpu", "json_schema_version")
_ZONELESS = re.compile(r"[\d/-]+ [\d:]+")  # as old versions wrote the date
_AGGREGATES = ("stddev", "median", "min")  # that are kept beside the mean
_COMPLEXITY_FITS = ("BigO", "RMS")
_REPETITION = ""  # in place of an aggregate's name


def recognises(document: Document) -> bool:
    has_results = opens_with(document, "{", "benchmarks", "real_time")
    return has_results or opens_with(document, "{", "context", "mhz_per_cpu")


def read(document: Document) -> Iterator[Finding]:
    report = document.json()
    context = mapping_at(report, "context")
    lasting = {key: value for key, value in context.items() if key not in _PASSING_CONTEXT}
    run_at = time_at(context, "date", warn=document.warn)
    is_local = _ZONELESS.fullmatch(text_at(context, "date") or "")
    yield stated_run(document, context)._replace(
        run_at=from_local(document, run_at) if is_local else run_at,
        host=text_at(context, "host_name"),
        metadata=metadata({_RENAMED_CONTEXT.get(key, key): lasting[key] for key in lasting}),
    )
    for name, rows in _benchmarks(listed_records(document, value_at(report, "benchmarks"), "name")):
        yield from _findings(name, rows)


def with_arguments(test: Measurement) -> Measurement:
    """The arguments in a name: `BM_Copy/size:64/8/real_time` has 64, which is named, and 8."""
    parts = [part for part in test.test_id.split("/")[1:] if not _SETTING.fullmatch(part)]
    return with_parts(test, parts, _NAMED_ARGUMENT)


def _benchmarks(records: list[Record]) -> Iterator[tuple[str, dict[str, list[Record]]]]:
    """Each benchmark's name, and its rows by the aggregate that they are."""
    names = {text_at(row, "name") for _, row in records}
    groups: dict[tuple[str, str], dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for line, row in records:
        name, aggregate = _name_and_aggregate(row, names)
        if aggregate not in _COMPLEXITY_FITS:
            instance = [value_at(row, "family_index"), value_at(row, "per_family_instance_index")]
            groups[name, str(instance)][aggregate].append((line, row))
    return ((name, rows) for (name, _), rows in groups.items())


def _name_and_aggregate(row: Any, names: set[str | None]) -> tuple[str, str]:
    name = text_at(row, "name") or ""
    stem, _, suffix = name.rpartition("_")
    if run_type := text_at(row, "run_type"):
        if run_type != "aggregate":
            return name, _REPETITION
        return text_at(row, "run_name") or stem, text_at(row, "aggregate_name") or suffix
    # Before version 1.5 only its name marked an aggregate.
    is_statistic = suffix in ("mean", "median", "stddev") and f"{stem}_stddev" in names
    is_fit = suffix in _COMPLEXITY_FITS and f"{stem}_BigO" in names
    return (stem, suffix) if is_statistic or is_fit else (name, _REPETITION)


def _findings(name: str, rows: dict[str, list[Record]]) -> Iterator[Finding]:
    measure = partial(_measure, name)
    if _REPETITION in rows:
        yield from fold_repetitions(measure_each(rows[_REPETITION], measure))
    elif "mean" in rows:
        aggregates = {
            (aggregate, found.metric): found.value
            for aggregate in _AGGREGATES
            for found in measure_each(rows[aggregate], measure)
            if isinstance(found, Measurement)
        }
        samples = value_at(rows["mean"], 0, 1, "repetitions")
        for found in measure_each(rows["mean"], measure):
            if isinstance(found, Measurement):
                spread, median, low = (aggregates.get((each, found.metric)) for each in _AGGREGATES)
                found = found.but(spread=spread, median=median, minimum=low, samples=samples)
            yield found
    else:
        line, _ = next(iter(rows.values()))[0]
        yield BadRow(line, name, "has aggregates, but neither its repetitions nor their mean")


def _measure(name: str, row: dict[str, Any]) -> Iterator[Measurement]:
    time = with_arguments(Measurement(name, string(row.get("time_unit", "ns")), metric="time"))
    if normalise(time.unit_text).name != "s":
        raise ValueError(f"{time.unit_text!r} is not a unit of time")
    if row.get("error_occurred") or row.get("skipped") is True:
        yield time.but(status="failed" if row.get("error_occurred") else "skipped")
        return
    yield time.but(value=row["real_time"])
    if "cpu_time" in row:
        yield time.but(value=row["cpu_time"], metric="cpu_time")
    for key, value in row.items():
        if key not in _BOOKKEEPING and type(value) in (int, float):
            own_name = f"custom:{key}" if key == time.metric else key
            own_unit = read_heading(key).unit if "/" in key else ""  # as in `FOM: GB/s`
            metric, unit_text = _COUNTERS.get(key, (own_name, own_unit))
            yield time.but(value=value, metric=metric, unit_text=unit_text)
