"""hyperfine's JSON, from `--export-json FILE`. A test's id is its command, or its `-n` name."""

from collections.abc import Iterator
from typing import Any

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.document import Document
from benchhouse.ingest.fields import value_at
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.measurements import Measurement, one_run
from benchhouse.ingest.records import (
    listed_records,
    measure_each,
    number,
    opens_with,
    optional_number,
    param_values,
    string,
)


def recognises(document: Document) -> bool:
    return opens_with(document, "{", "results", "command", "mean")


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    records = listed_records(document, value_at(document.json(), "results"), "command")
    yield one_run(document.source, measure_each(records, _measure), hints)


def _measure(row: dict[str, Any]) -> Iterator[Measurement]:
    test = Measurement(
        string(row["command"]),
        "s",
        None,
        samples=len(row.get("times") or ()) or None,
        params=param_values(row.get("parameters")),
    )
    if any(
        optional_number(code) != 0 for code in row.get("exit_codes") or ()
    ):  # null is death by a signal
        yield test._replace(status="failed")
        return
    yield test._replace(
        value=number(row["mean"]),
        spread=optional_number(row.get("stddev")),
        maximum=optional_number(row.get("max")),
    )
    for clock in ("user", "system"):
        if row.get(clock) is not None:
            yield test._replace(metric=f"{clock}_time", value=number(row[clock]))
    if peaks := row.get("memory_usage_byte"):
        yield test._replace(metric="peak_memory", unit_text="B").over(list(map(number, peaks)))
