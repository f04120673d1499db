"""pytest-benchmark's JSON, from `--benchmark-json` or saved under `.benchmarks/`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..context.branches import tidy_branch
from ..source.document import Document
from ..values.fields import first_line, mapping_at, optional_number, text_at, time_at, value_at
from .shared.metadata import metadata, prefixed
from .shared.records import Record, listed_records, measure_each, opens_with, python_text

# Saved runs are filed by platform, as in Linux-CPython-3.12-64bit. Host names change with every
# CI job, so this folder is the only runner name that the tool offers.
_PLATFORM_FOLDER = re.compile(r"\w+-\w+-\d+\.\d+t?-\d+bit")
_NO_COMMIT = ("unversioned", "unknown")
# Where a project's pytest_benchmark_update_machine_info hook usually lists what is installed.
_DEPENDENCY_LISTS = ("dependencies", "packages", "requirements", "versions")
_RESPELT = ("node", "machine", "processor", "system", "release", "python_version", "cpu")
_UNSERIALISABLE = re.compile(r"UNSERIALIZABLE\[(.*?)\]?", re.DOTALL)  # around a parameter's repr


def recognises(document: Document) -> bool:
    has_marks = re.search(r'"(?:machine_info|commit_info)"\s*:\s*\{', document.head)
    return opens_with(document, "{", *([] if has_marks else ["benchmarks", "fullname"]))


def read(document: Document) -> Iterator[Finding]:
    report = document.json()
    records = listed_records(document, value_at(report, "benchmarks") or [], "fullname")
    commit = text_at(report, "commit_info", "id")
    folder = document.path.absolute().parent.name if document.path else ""
    yield Run(
        document.source,
        project=first_line(text_at(report, "commit_info", "project")),
        runner=folder if _PLATFORM_FOLDER.fullmatch(folder) else None,
        host=text_at(report, "machine_info", "node"),
        commit_sha=None if commit in _NO_COMMIT else commit,
        committed_at=time_at(report, "commit_info", "time", warn=document.warn),
        run_at=time_at(report, "datetime", warn=document.warn),
        branch=tidy_branch(text_at(report, "commit_info", "branch")),
        is_dirty=value_at(report, "commit_info", "dirty") is True,
        metadata=_machine(mapping_at(report, "machine_info")) | _extra_info(records),
    )
    # A rule for every metric, `*`, names none.
    wanted = [each.replace("[", "[[]") for each in document.hints.extra_metrics if each != "*"]
    yield from measure_each(records, lambda benchmark: _measure(benchmark, wanted))


def _machine(info: dict[str, Any]) -> dict[str, str]:
    cpu = info.get("cpu")
    usual = {
        "cpu": text_at(cpu, "brand_raw") or text_at(cpu, "brand") or cpu,
        "cpu_count": value_at(cpu, "count"),
        "os": " ".join(text_at(info, key) or "" for key in ("system", "release")),
        "arch": info.get("machine"),
        "host": info.get("node"),
        "python": info.get("python_version"),
    }
    others = {
        re.sub(r"^(?!python|os_)(.+)_version$", r"dependency.\1", key): value
        for key, value in info.items()
        if key not in _RESPELT
    }
    listed = (prefixed("dependency", info.get(key)) for key in _DEPENDENCY_LISTS)
    return metadata(usual, *listed, others)


def _extra_info(records: list[Record]) -> dict[str, str]:
    """Each key with the different values that the run's tests give it."""
    values: dict[str, set[str]] = defaultdict(set)
    for _, row in records:
        for key, value in metadata(prefixed("extra_info", value_at(row, "extra_info"))).items():
            values[key].add(value)
    return metadata({key: ", ".join(sorted(texts)) for key, texts in values.items()})


def _measure(benchmark: Any, wanted: list[str]) -> Iterator[Measurement]:
    """The rate, and the numbers in `extra_info` that are `wanted`."""
    stats, params = mapping_at(benchmark, "stats"), mapping_at(benchmark, "params")
    if (mean := optional_number(stats.get("mean")) or 0) <= 0:
        raise ValueError("stats.mean is not a positive number")
    test = Measurement(
        text_at(benchmark, "fullname") or text_at(benchmark, "name") or "",
        params=_param_values(text_at(benchmark, "param"), list(map(str, params.values()))),
        named_params={name: _printed(str(value)) for name, value in params.items()},
    )
    yield test.summary(stats, "mean", "stddev", "median", "min", "max").but(
        value=optional_number(stats.get("ops")) or 1 / mean,  # old versions give only the mean
        unit_text="ops/s",
        is_timed=True,
        mean_s=mean,
        samples=stats.get("rounds"),
    )
    for key, value in mapping_at(benchmark, "extra_info").items():
        is_wanted = key != "ops" and any(fnmatchcase(key, each) for each in wanted)
        if is_wanted and type(value) in (int, float):
            yield test.but(value=value, metric=key)


def _printed(value: str) -> str:
    return python_text(inner[1]) if (inner := _UNSERIALISABLE.fullmatch(value)) else value


def _param_values(param: str | None, values: list[str]) -> list[str]:
    """The parts of the text in the id's brackets, where the test's parameters settle them."""
    if not param:
        return []
    if len(parts := [param] if len(values) == 1 else param.split("-")) == len(values):
        return parts
    # The order that spells the text need not be their order in the file.
    parts, rest, unused = [], f"{param}-", sorted(values, key=len, reverse=True)
    while part := next((value for value in unused if rest.startswith(f"{value}-")), None):
        parts.append(part)
        unused.remove(part)
        rest = rest[len(part) + 1 :]
    return [] if rest or unused else parts
