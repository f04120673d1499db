"""hyperfine's JSON, versions 1 and 2. A test's id is its `-n` name, or else its command.

Parameters that the name does not show follow it in brackets, as one name can serve a whole scan.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document
from ..values.fields import number, optional_number, time_at, value_at
from .shared.records import listed_records, measure_each, opens_with, parametrized

# Version 2's names, so that a series survives the upgrade. Its counters keep their own.
_METRICS = {
    "time_wall_clock": "time",
    "time_cpu": "cpu_time",
    "time_user": "user_time",
    "time_system": "system_time",
    "memory_peak_resident": "peak_memory",
}
_SUMMARY = ("mean", "stddev", "median", "min", "max")


def recognises(document: Document) -> bool:
    return opens_with(document, "{", "results", "command", "mean|time_wall_clock")


def read(document: Document) -> Iterator[Finding]:
    report = document.json()
    yield Run(document.source, run_at=time_at(report, "metadata", "start_time", warn=document.warn))
    records = listed_records(document, value_at(report, "results"), "command")
    yield from measure_each(records, _measure)


def _measure(row: dict[str, Any]) -> Iterator[Measurement]:
    parameters = {
        name: value["value"] if isinstance(value, dict) else value
        for name, value in (row.get("parameters") or {}).items()
    }
    name = row.get("name") or row["command"]
    test = parametrized(name, parameters).but(unit_text="s", higher_is_better=False)
    if all(re.search(rf"(?<!\d){re.escape(value)}(?!\d)", name) for value in test.params):
        test = test.but(test_id=name)
    exit_codes = row.get("exit_codes") or [run["exit_code"] for run in row.get("measurements", ())]
    if any(optional_number(code) != 0 for code in exit_codes):  # null is death by a signal
        yield test.but(status="failed")
    elif "summary" in row:  # version 2
        for key, each in row["summary"].items():
            counter = test.but(metric=_METRICS.get(key, key), unit_text=each.get("unit", ""))
            yield counter.summary(each, *_SUMMARY).but(samples=each.get("count"))
    else:
        test = test.but(samples=len(row.get("times") or ()))
        yield test.summary(row, *_SUMMARY)
        for clock in ("user", "system"):
            if row.get(clock) is not None:
                yield test.but(metric=f"{clock}_time", value=row[clock])
        if peaks := row.get("memory_usage_byte"):
            yield test.but(metric="peak_memory", unit_text="B").over(list(map(number, peaks)))
