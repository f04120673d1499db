"""Vitest's benchmarks: `vitest bench --outputJson FILE` or, since version 5, `--reporter=json`.

A test's id is `file::group > name`. Times are in milliseconds.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document
from ..source.jsontext import key_lines
from ..values.fields import string, time_at, value_at
from .shared.records import measure_each, opens_with

_NESTING = " > "


def recognises(document: Document) -> bool:
    is_output = opens_with(document, "{", "files", "filepath", "groups")
    return is_output or opens_with(document, "{", "testResults", "benchmarks", "latency")


def read(document: Document) -> Iterator[Finding]:
    report = document.json()
    tasks = list(_output_tasks(report) if value_at(report, "files") else _reported_tasks(report))
    lines = key_lines(document.json_text, "rank", len(tasks))
    yield Run(document.source, run_at=time_at(report, "startTime", warn=document.warn))
    yield from measure_each(zip(lines, tasks, strict=True), _measure)


def _output_tasks(report: Any) -> Iterator[tuple[str, Any]]:
    """Each benchmark, after the start of its id. A group's full name starts with its file."""
    for file in report["files"]:
        for group in file["groups"]:
            path, _, name = group["fullName"].partition(_NESTING)
            for task in group["benchmarks"]:
                yield f"{path}::{name and name + _NESTING}", task


def _reported_tasks(report: Any) -> Iterator[tuple[str, Any]]:
    """The reporter gives only absolute paths, which vary, so a file goes by its name."""
    for file in value_at(report, "testResults") or ():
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
    test = Measurement(start + string(task["name"]).strip(), "ms")
    times = task.get("latency", task)
    if times.get("mean") is None:  # all that is left of a benchmark that threw
        return [test.but(status="failed")]
    count = times.get("sampleCount") or times.get("samplesCount") or len(times.get("samples", ()))
    median = "median" if "median" in times else "p50"
    return [test.summary(times, "mean", "sd", median, "min", "max").but(samples=count)]
