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

from ..batch import Run
from ..builder import Finding, Measurement
from ..errors import InputError
from ..source.document import Document
from ..tables.table import Table
from ..values.fields import string, text_at, time_at, value_at
from ..values.numbers import DecimalMark, evident_mark, parse_number
from ..values.units import convert
from .shared.metadata import from_local, metadata
from .shared.records import find_sheet, listed_records, measure_each, measure_rows, opens_with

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
_STATISTICS = ("Mean", "StdDev", "Median", "Min", "Max")
_BINARY_UNITS = {"KB": "KiB", "MB": "MiB", "GB": "GiB", "TB": "TiB"}
_ON_BY_DEFAULT = ("Concurrent", "Force")
# Settings of how long to measure, and those that the CSV fills in from the machine.
_INCIDENTAL = re.compile("Count$|Time$|^(UnrollFactor|Affinity|Jit|Platform|PowerPlanMode)$")
_NO_VALUE = ("", "?", "NA", "N/A")


def recognises(document: Document) -> bool:
    is_json = opens_with(document, "{", "Benchmarks", "HostEnvironmentInfo|FullName")
    return is_json or bool(_sheet(document))


def read(document: Document) -> Iterator[Finding]:
    if sheet := _sheet(document):
        yield Run(document.source)
        yield from _csv_findings(sheet)
        return
    report = document.json()
    records = listed_records(document, value_at(report, "Benchmarks"), "DisplayInfo")
    clock = time_at(["".join(each) for each in _STARTED.findall(text_at(report, "Title") or "")], 0)
    host = {key: value_at(report, "HostEnvironmentInfo", name) for name, key in _HOST.items()}
    yield Run(document.source, run_at=from_local(document, clock), metadata=metadata(host))
    yield from measure_each(records, _measure_json)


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


def _sheet(document: Document) -> Table | None:
    """People keep tables with columns called Method and Mean too, but add a commit or a date."""
    sheet = find_sheet(document, "Method", "Mean")
    names = [name.partition(" [")[0] for name in sheet.header] if sheet else []
    before = list(takewhile(lambda name: name != "Mean", names))
    if "Method" not in before or any(map(_COMMIT_COLUMN.fullmatch, names)):
        return None
    is_dated = any(name.lower() in ("date", "time", "timestamp") for name in names)
    is_whole = {"Error", "StdDev"} <= set(names) and not is_dated
    return sheet if is_whole or _LAST_JOB_COLUMN in before else None


def _measure_json(row: dict[str, Any]) -> Iterator[Measurement]:
    pairs = (pair.partition("=") for pair in re.split(r"&(?=\w+=)", row.get("Parameters") or ""))
    params = {name: value for name, _, value in pairs if name}
    test = _test(string(row["FullName"]), params, _job(text_at(row, "DisplayInfo") or ""))
    if not (times := row.get("Statistics")):
        yield test.but(status="failed")
        return
    timed = test.summary(times, "Mean", "StandardDeviation", "Median", "Min", "Max")
    yield timed.but(samples=times.get("N"))
    if (allocated := value_at(row, "Memory", "BytesAllocatedPerOperation")) is not None:
        yield test.but(unit_text="B", value=allocated)


def _test(test_id: str, params: dict[str, str], job: dict[str, str]) -> Measurement:
    test = Measurement(test_id, "ns", params=list(params.values()), named_params=params)
    return test.with_settings(
        {
            name: text
            for name, text in job.items()
            if not _INCIDENTAL.search(name)
            and text.title() not in ("Defaultjob", "Default", "?", "", str(name in _ON_BY_DEFAULT))
        }
    )


def _job(display_info: str) -> dict[str, str]:
    """A job's name or, if it has none, its settings."""
    if not (job := _JOB.search(display_info)):
        return {}
    pairs = (pair.partition("=") for pair in re.split(r", (?=\w+=)", job[2] or ""))
    settings = {name: value for name, _, value in pairs if name and name not in _NOT_SETTINGS}
    return {"Job": job[1]} if job[1] else settings


def _csv_findings(sheet: Table) -> Iterator[Finding]:
    """Only the file's name says which class a report is of, unless it joins several."""
    report = _REPORT_NAME.fullmatch(sheet.document.name)
    times = (each for each in sheet.columns if each.heading.startswith(("Mean", "Error", "StdDev")))
    cells = (_CELL.fullmatch(text) for column in times for text in column.cells)
    mark = evident_mark(cell[1] for cell in cells if cell) or "."
    return measure_rows(sheet, partial(_measure_csv, report[1] if report else "", mark))


def _measure_csv(class_name: str, mark: DecimalMark, row: dict[str, str]) -> Iterator[Measurement]:
    test = _csv_test(class_name, row)
    cells = dict(_quantities(row, mark))
    if "Mean" not in cells:
        yield test.but(status="failed")
        return
    unit_text = cells["Mean"][1]
    times = {name: convert(*cell, unit_text) for name, cell in cells.items()}
    yield test.summary(times, *_STATISTICS).but(unit_text=unit_text)
    if allocated := cells.get("Allocated"):
        yield test.but(value=allocated[0], unit_text=allocated[1] or "B")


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


def _quantities(row: dict[str, str], mark: DecimalMark) -> Iterator[tuple[str, tuple[float, str]]]:
    """Each statistic's value and unit, which is in its cell or its header. A dash is zero."""
    for column, text in row.items():
        name, _, header_unit = column.removesuffix("]").partition(" [")
        if name in (*_STATISTICS, "Allocated") and text not in _NO_VALUE:
            cell = _CELL.fullmatch("0" if text == "-" else text)
            if not cell or not ((unit_text := cell[2] or header_unit) or text == "-"):
                raise ValueError(f"{name} is {text[:40]!r}, and not a number with a unit")
            yield name, (parse_number(cell[1], mark), _BINARY_UNITS.get(unit_text, unit_text))
