"""hyperfine's JSON, versions 1 and 2. A test's id is its `-n` name, or else its command.

Parameters that the name does not show follow it in brackets, as one name can serve a whole scan.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..hints import Hints
from ..source.document import Document
from ..values.fields import time_at, value_at
from .shared.measurements import Measurement, one_run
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

# Version 2's names, so that a series survives the upgrade. Its counters keep their own.
_METRICS = {
    "time_wall_clock": "time",
    "time_cpu": "cpu_time",
    "time_user": "user_time",
    "time_system": "system_time",
    "memory_peak_resident": "peak_memory",
}


def recognises(document: Document) -> bool:
    return any(
        opens_with(document, "{", "results", "command", key) for key in ("mean", "time_wall_clock")
    )


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    report = document.json()
    records = listed_records(document, value_at(report, "results"), "command")
    builder = BatchBuilder(document.source)
    run_at = time_at(report, "metadata", "start_time", warn=builder.warn)
    yield one_run(builder, measure_each(records, _measure), hints, run_at=run_at)


def _measure(row: dict[str, Any]) -> Iterator[Measurement]:
    parameters = {
        name: value["value"] if isinstance(value, dict) else value
        for name, value in (row.get("parameters") or {}).items()
    }
    name = string(row.get("name") or row["command"])
    test = parametrized(name, parameters)._replace(unit_text="s", higher_is_better=False)
    if all(re.search(rf"(?<!\d){re.escape(value)}(?!\d)", name) for value in test.params):
        test = test._replace(test_id=name)
    exit_codes = row.get("exit_codes") or [run["exit_code"] for run in row.get("measurements", ())]
    if any(optional_number(code) != 0 for code in exit_codes):  # null is death by a signal
        yield test._replace(status="failed")
    elif "summary" in row:
        yield from _version_2(test, row)
    else:
        yield from _version_1(test._replace(samples=len(row.get("times") or ()) or None), row)


def _version_1(test: Measurement, row: dict[str, Any]) -> Iterator[Measurement]:
    yield _summarised(test, row)
    for clock in ("user", "system"):
        if row.get(clock) is not None:
            yield test._replace(metric=f"{clock}_time", value=number(row[clock]))
    if peaks := row.get("memory_usage_byte"):
        yield test._replace(metric="peak_memory", unit_text="B").over(list(map(number, peaks)))


def _version_2(test: Measurement, row: dict[str, Any]) -> Iterator[Measurement]:
    for key, summary in row["summary"].items():
        yield _summarised(test, summary)._replace(
            metric=_METRICS.get(key, key),
            unit_text=string(summary.get("unit", "")),
            samples=optional_count(summary.get("count")),
        )


def _summarised(test: Measurement, summary: dict[str, Any]) -> Measurement:
    return test._replace(
        value=number(summary["mean"]),
        spread=optional_number(summary.get("stddev")),
        maximum=optional_number(summary.get("max")),
        median=optional_number(summary.get("median")),
        minimum=optional_number(summary.get("min")),
    )
