"""Records for PyTorch's benchmark database, version 3: in arrays, one to a line, or both.

A test's id is `benchmark::model[mode-dtype-backend-device]`, with whichever of those it has.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement, with_params
from ..context.branches import tidy_branch
from ..source.document import Document
from ..source.jsontext import key_lines, parse_values
from ..values.fields import mapping_at, number, string, text_at, time_at, value_at
from ..values.headings import read_heading
from .shared.metadata import metadata
from .shared.records import Record, measure_each, opens_with

_PARAMETERS = {
    "mode": ("benchmark", "mode"),
    "dtype": ("benchmark", "dtype"),
    "backend": ("model", "backend"),
    "device": ("benchmark", "extra_info", "device"),
}
_RUN_KEYS = ("repo", "head_sha", "head_branch", "workflow_id", "run_attempt", "job_id")
_PULL_REQUEST = re.compile(r"(?:refs/)?(?:pull/)?(\d{1,9})/(?:merge|head)")
_ARCHITECTURE = re.compile(r"x86_64|amd64|aarch64|arm\w*|i\d86", re.IGNORECASE)
# Scripts put these among a record's settings, but they change from run to run.
_PASSING = re.compile(r"(?:^|_)(?:date|time|timestamp|id|url|sha|description)$")
_LONG_FRACTION = re.compile(r"\d\.\d{3}")
_LONGEST_SETTING = 60


def recognises(document: Document) -> bool:
    return opens_with(document, "[{", "metric", "benchmark_values")


def read(document: Document) -> Iterator[Finding]:
    text = document.text()
    values = parse_values(document.source, text)
    rows = [row for value in values for row in (value if isinstance(value, list) else [value])]
    jobs: dict[str, list[Record]] = defaultdict(list)
    for line, row in zip(key_lines(text, "metric", len(rows)), rows, strict=True):
        jobs[str([_runner(row), *(value_at(row, key) for key in _RUN_KEYS)])].append((line, row))
    for records in jobs.values():
        times = [time_at(row, "timestamp", warn=document.warn) for _, row in records]
        run = _run(document.source, records[0][1])
        yield run._replace(run_at=min(filter(None, times), default=None))
        yield from measure_each(records, _measure)


def _runner(row: Any) -> str | None:
    """A runner's name is a host's, which changes with each job, unless it is a device's."""
    name, kind = (text_at(row, "runners", 0, key) for key in ("name", "type"))
    if name and " " in name:
        return f"{name} ({kind})" if kind and kind != name else name
    return kind


def _run(source: str, row: Any) -> Run:
    branch = text_at(row, "head_branch")
    pull = _PULL_REQUEST.fullmatch(branch or "")
    machine = mapping_at(row, "runners", 0)
    cpu = text_at(machine, "cpu_info") or ""
    versions = {
        f"dependency.{name}": text_at(each, "version") or text_at(each, "sha")
        for name, each in mapping_at(row, "dependencies").items()
    }
    chips = {"arch" if _ARCHITECTURE.fullmatch(cpu) else "cpu": cpu, "gpu": machine.get("gpu_info")}
    counts = {key: machine.get(key) or None for key in ("cpu_count", "gpu_count")}
    return Run(
        source,
        project=text_at(row, "repo"),
        runner=_runner(row),
        commit_sha=text_at(row, "head_sha"),
        pr=int(pull[1]) if pull else None,
        branch=None if pull else tidy_branch(branch),
        metadata=metadata(chips, counts, versions),
    )


def _measure(row: dict[str, Any]) -> list[Measurement]:
    metric = row["metric"]
    heading = read_heading(name := string(metric["name"]))
    stated_unit = text_at(metric, "unit") or text_at(metric, "extra_info", "unit")
    unit_text = stated_unit or ("" if heading.rate_unit else heading.unit)
    named = {key: text for key, path in _PARAMETERS.items() if (text := text_at(row, *path))}
    stem = "::".join(filter(None, (text_at(row, part, "name") for part in ("benchmark", "model"))))
    params = list(named.values())
    test_id = stem and with_params(stem, params)
    test = Measurement(test_id, unit_text, metric=name, params=params, named_params=named)
    test = test.with_settings({k: text for k, text in _settings(row).items() if k not in named})
    values = metric.get("benchmark_values")
    # An outcome that is no number, such as an accuracy check's, is only in extra_info.
    if values is None and value_at(metric, "extra_info", "benchmark_values") is not None:
        return []
    if not isinstance(values, list):
        raise ValueError("metric.benchmark_values is not a list")
    return [test.over(list(map(number, values))) if values else test.but(status="failed")]


def _settings(row: dict[str, Any]) -> dict[str, str]:
    """What else the record says of its test. A long fraction there is a further result."""
    extras = [mapping_at(row, part, "extra_info") for part in ("benchmark", "model", "metric")]
    inputs = {name: value_at(each, "dtype") for name, each in mapping_at(row, "inputs").items()}
    arguments = mapping_at(extras, 0, "args")
    return {
        name: str(value).removesuffix(".0")
        for source in (*extras, arguments, inputs, {"type": text_at(row, "model", "type")})
        for name, value in source.items()
        if isinstance(value, str | int | float | list)
        and not _LONG_FRACTION.search(str(value))
        and len(str(value)) <= _LONGEST_SETTING
        and not _PASSING.search(name)
    }
