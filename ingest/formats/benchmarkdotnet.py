"""BenchmarkDotNet's report of one class, as JSON (`--exporters json`) or as CSV.

A test's id is `Namespace.Class.Method(N: 8)`, as in the JSON and in github-action-benchmark.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..values.fields import text_at, time_at, value_at
from ..values.numbers import DecimalMark, evident_mark, parse_number
from ..values.units import convert
from .shared.measurements import Finding, Measurement, one_run
from .shared.metadata import from_local, metadata
from .shared.records import (
    listed_records,
    measure_each,
    number,
    opens_with,
    optional_count,
    optional_number,
    string,
)
from .shared.sheets import Header, find_header, sheet_records

_HOST = {
    "ProcessorName": "cpu", "LogicalCoreCount": "cpu_count", "OsVersion": "os",
    "Architecture": "arch", "RuntimeVersion": "dotnet", "DotNetCliVersion": "dotnet_sdk",
    "Configuration": "configuration", "BenchmarkDotNetVersion": "benchmarkdotnet",
}  # fmt: skip
_STARTED = re.compile(r"-(\d{8})-(\d{6})$")
# As in `Class.Method: Job-ABCDEF(Server=True) [N=8]`, where the name is a random one.
_JOB = re.compile(r": (?:Job-[A-Z]{6}|([^(\[]*?))(?:\((.*?)\))?(?: \[.*)?$")
_RANDOM_JOB = re.compile(r"Job-[A-Z]{6}")
_REPORT_NAME = re.compile(r"(.+)-(?:report(?:-[\w-]+)?|measurements)\.\w+")
_BEST_FIRST = (".json", "-report.csv")
_ARTIFACTS = "BenchmarkDotNet.Artifacts"

_LAST_JOB_COLUMN = "WarmupCount"  # of those that the CSV always has, before the parameters
_NOT_PARAMETERS = {"Namespace", "Type", "Method", "Categories", "Job", "Runtime", "Toolchain"}
_NOT_SETTINGS = {"Namespace", "Type", "Method", "EnvironmentVariables"}
_COMMIT_COLUMN = re.compile(
    r"(?:git.?)?(?:commit|sha|revision)(?:.?(?:sha|hash|id))?", re.IGNORECASE
)
_CELL = re.compile(r"(.*\d)\s*(\D*)")
_UNIT_IN_HEADER = re.compile(r"(.*?)(?: \[(.*)\])?")
_BINARY_UNITS = {"KB": "KiB", "MB": "MiB", "GB": "GiB", "TB": "TiB"}
_ON_BY_DEFAULT = ("Concurrent", "Force")
# Settings of how long to measure, and those that the CSV fills in from the machine.
_INCIDENTAL = re.compile("Count$|Time$|^(UnrollFactor|Affinity|Jit|Platform|PowerPlanMode)$")
_NO_VALUE = ("", "?", "NA", "N/A")


def recognises(document: Document) -> bool:
    return _is_json(document) or bool(_header(document))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    builder = BatchBuilder(document.source)
    if header := _header(document):
        yield one_run(builder, _csv_findings(document, header), hints)
        return
    report = document.json()
    records = listed_records(document, value_at(report, "Benchmarks"), "DisplayInfo")
    started = _STARTED.search(text_at(report, "Title") or "")
    clock = time_at(["".join(started.groups())], 0) if started else None
    yield one_run(
        builder,
        measure_each(records, _measure_json),
        hints,
        run_at=from_local(clock, builder, hints),
        metadata=metadata(
            {key: value_at(report, "HostEnvironmentInfo", name) for name, key in _HOST.items()}
        ),
    )


def gathered(files: dict[str, Path]) -> dict[str, Path]:
    """A folder's files by source, with only the best of each class's reports, and no logs."""
    reports: dict[tuple[Path, str], list[str]] = defaultdict(list)
    for source, path in files.items():
        if name := _REPORT_NAME.fullmatch(path.name):
            reports[path.parent, name[1]].append(source)
    copies = {
        source
        for source, path in files.items()
        if reports and path.suffix == ".log" and path.parent.name == _ARTIFACTS
    }
    for sources in reports.values():
        best = min(sources, key=lambda each: [not each.endswith(end) for end in _BEST_FIRST])
        with suppress(InputError):  # which reading the file will report
            if recognises(Document(best, files[best])):
                copies |= set(sources) - {best}
    return {source: path for source, path in files.items() if source not in copies}


def _is_json(document: Document) -> bool:
    return opens_with(document, "{", "Benchmarks", "HostEnvironmentInfo") or opens_with(
        document, "{", "Benchmarks", "FullName", "Statistics"
    )


def _header(document: Document) -> Header | None:
    """People keep tables with columns called Method and Mean too, but add a commit or a date."""
    if not (header := find_header(document, "Method", "Mean")):
        return None
    before = list(takewhile(lambda name: not name.startswith("Mean"), header.names))
    if "Method" not in before or any(map(_COMMIT_COLUMN.fullmatch, header.names)):
        return None
    if _LAST_JOB_COLUMN in before:
        return header
    statistics = {name.partition(" [")[0] for name in header.names} & {"Error", "StdDev"}
    is_dated = any(name.lower() in ("date", "time", "timestamp") for name in header.names)
    is_whole = len(statistics) == 2 and not is_dated
    return header if is_whole else None


def _measure_json(row: dict[str, Any]) -> Iterator[Measurement]:
    pairs = (pair.partition("=") for pair in re.split(r"&(?=\w+=)", row.get("Parameters") or ""))
    params = {name: value for name, _, value in pairs if name}
    test = _test(string(row["FullName"]), params, _job(text_at(row, "DisplayInfo") or ""))
    if not (times := row.get("Statistics")):
        yield test._replace(status="failed")
        return
    yield test._replace(
        value=number(times["Mean"]),
        spread=optional_number(times.get("StandardDeviation")),
        maximum=optional_number(times.get("Max")),
        median=optional_number(times.get("Median")),
        minimum=optional_number(times.get("Min")),
        samples=optional_count(times.get("N")),
    )
    if (allocated := value_at(row, "Memory", "BytesAllocatedPerOperation")) is not None:
        yield test._replace(unit_text="B", value=number(allocated))


def _test(test_id: str, params: dict[str, str], job: dict[str, str]) -> Measurement:
    test = Measurement(test_id, "ns", None, params=list(params.values()), named_params=params)
    return test.with_settings(
        {
            name: text
            for name, text in job.items()
            if not _INCIDENTAL.search(name)
            and text not in ("DefaultJob", "Default", "?", "", str(name in _ON_BY_DEFAULT))
        }
    )


def _job(display_info: str) -> dict[str, str]:
    """A job's name or, if it has none, its settings."""
    if not (job := _JOB.search(display_info)):
        return {}
    pairs = (pair.partition("=") for pair in re.split(r", (?=\w+=)", job[2] or ""))
    settings = {name: value for name, _, value in pairs if name and name not in _NOT_SETTINGS}
    return {"Job": job[1]} if job[1] else settings


def _csv_findings(document: Document, header: Header) -> Iterator[Finding]:
    """Only the file's name says which class a report is of, unless it joins several."""
    records = list(sheet_records(document, header))
    report = _REPORT_NAME.fullmatch(document.name)
    figures = (
        cell[1]
        for _, row in records
        for column, text in row.items()
        if column.startswith(("Mean", "Error", "StdDev")) and (cell := _CELL.fullmatch(text))
    )
    mark = evident_mark(figures) or "."
    width = len(set(header.names))
    return measure_each(records, partial(_measure_csv, report[1] if report else "", width, mark))


def _measure_csv(
    class_name: str, width: int, mark: DecimalMark, row: dict[str, str]
) -> Iterator[Measurement]:
    test = _csv_test(class_name, row)
    figure = partial(_figure, row, mark)
    if len(row) < width:
        raise ValueError("the row is cut short")
    if not (mean := figure("Mean")):
        yield test._replace(status="failed")
        return
    value, unit_text = mean
    spread, maximum, median, minimum = (
        convert(*found, unit_text) if (found := figure(name)) else None
        for name in ("StdDev", "Max", "Median", "Min")
    )
    yield test._replace(
        unit_text=unit_text, value=value, spread=spread, maximum=maximum, median=median,
        minimum=minimum,
    )  # fmt: skip
    if allocated := figure("Allocated"):
        yield test._replace(value=allocated[0], unit_text=allocated[1] or "B")


def _csv_test(class_name: str, row: dict[str, str]) -> Measurement:
    """The columns before Mean name the method, then describe the job, then give the parameters."""
    columns = list(takewhile(lambda column: not re.match(r"Mean\b", column), row))
    first = columns.index(_LAST_JOB_COLUMN) + 1 if _LAST_JOB_COLUMN in columns else 0
    params = {
        name: row[name]
        for name in columns[first:]
        if name not in _NOT_PARAMETERS and row[name] != "?"
    }
    job = {name: row[name] for name in columns if name not in {*params, *_NOT_SETTINGS}}
    if name := job.pop("Job", None):
        job = job if _RANDOM_JOB.fullmatch(name) else {"Job": name}
    owner = [row.get("Namespace"), row["Type"]] if "Type" in row else [class_name]
    method = ".".join(filter(None, [*owner, row["Method"]]))
    arguments = ", ".join(f"{name}: {value}" for name, value in params.items())
    return _test(f"{method}({arguments})" if params else method, params, job)


def _figure(row: dict[str, str], mark: DecimalMark, name: str) -> tuple[float, str] | None:
    """A statistic's value and unit, which is in its cell or its header. A dash is zero."""
    for column, text in row.items():
        header = _UNIT_IN_HEADER.fullmatch(column)
        if header and header[1] == name and text not in _NO_VALUE:
            cell = _CELL.fullmatch("0" if text == "-" else text)
            if not cell or not (cell[2] or header[2] or text == "-"):
                raise ValueError(f"{name} is {text[:40]!r}, and not a number with a unit")
            unit_text = cell[2] or header[2] or ""
            return parse_number(cell[1], mark), _BINARY_UNITS.get(unit_text, unit_text)
    return None
