"""Vitest's benchmarks: `vitest bench --outputJson FILE` or, since version 5, `--reporter=json`.

A test's id is `file::group > name`. Times are in milliseconds.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..errors import RECORD_ERRORS, misshapen
from ..hints import Hints
from ..source.document import Document
from ..source.jsontext import key_lines
from ..values.fields import time_at, value_at
from .shared.measurements import Measurement, one_run
from .shared.records import (
    measure_each,
    number,
    opens_with,
    optional_count,
    optional_number,
    string,
)

_NESTING = " > "


def recognises(document: Document) -> bool:
    return opens_with(document, "{", "files", "filepath", "groups") or opens_with(
        document, "{", "testResults", "benchmarks", "latency"
    )


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    report = document.json()
    try:
        tasks = list(_reported_tasks(report) if "testResults" in report else _output_tasks(report))
    except RECORD_ERRORS as error:
        raise misshapen(document.source, "vitest", error) from error
    lines = key_lines(document.text(), "rank", len(tasks))
    builder = BatchBuilder(document.source)
    findings = measure_each(zip(lines, tasks, strict=True), _measure)
    yield one_run(builder, findings, hints, run_at=time_at(report, "startTime", warn=builder.warn))


def _output_tasks(report: Any) -> Iterator[tuple[str, Any]]:
    """Each benchmark, after the start of its id. A group's full name starts with its file."""
    for file in report["files"]:
        for group in file["groups"]:
            path, _, name = group["fullName"].partition(_NESTING)
            for task in group["benchmarks"]:
                yield f"{path}::{name and name + _NESTING}", task


def _reported_tasks(report: Any) -> Iterator[tuple[str, Any]]:
    """The reporter gives only absolute paths, which vary, so a file goes by its name."""
    for file in report["testResults"]:
        path = re.split(r"[/\\]", file["name"])[-1]
        if file.get("status") == "failed" and not file["assertionResults"]:
            yield f"{path}::", {"name": "(import)"}
        for test in file["assertionResults"]:
            for group in test.get("benchmarks") or ():
                for task in group["tasks"]:
                    if not value_at(task, "fromStore"):  # which an earlier run measured
                        yield f"{path}::{group['name']}{_NESTING}", task
            if test.get("status") == "failed":
                yield f"{path}::", {"name": test.get("fullName") or test["title"]}


def _measure(named: tuple[str, Any]) -> list[Measurement]:
    start, task = named
    test = Measurement(start + string(task["name"]).strip(), "ms", None)
    times = task.get("latency", task)
    if times.get("mean") is None:  # all that is left of a benchmark that threw
        return [test._replace(status="failed")]
    count = times.get("sampleCount") or times.get("samplesCount") or len(times.get("samples", ()))
    return [
        test._replace(
            value=number(times["mean"]),
            spread=optional_number(times.get("sd")),
            maximum=optional_number(times.get("max")),
            median=optional_number(times.get("median", times.get("p50"))),
            minimum=optional_number(times.get("min")),
            samples=optional_count(count),
        )
    ]
