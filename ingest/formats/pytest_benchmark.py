"""pytest-benchmark's JSON, from `--benchmark-json` or saved under `.benchmarks/`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from ..batch import Batch, Result
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..values.fields import first_line, text_at, time_at, value_at
from ..values.rates import rate_spread
from .shared.measurements import Measurement, add_findings
from .shared.metadata import branch_name, mapping, metadata, prefixed, words
from .shared.records import Record, listed_records, number, optional_count, python_text

_MARKS = re.compile(r'"(?:machine_info|commit_info)"\s*:\s*\{')
# Saved runs are filed by platform, as in Linux-CPython-3.12-64bit. Host names change with every
# CI job, so this folder is the only runner name that the tool offers.
_PLATFORM_FOLDER = re.compile(r"\w+-\w+-\d+\.\d+t?-\d+bit")
_NO_COMMIT = ("unversioned", "unknown")
# Where a project's pytest_benchmark_update_machine_info hook usually lists what is installed.
_DEPENDENCY_LISTS = ("dependencies", "packages", "requirements", "versions")
_RESPELT = ("node", "machine", "processor", "system", "release", "python_version", "cpu")
_UNSERIALISABLE = "UNSERIALIZABLE["  # begins the repr of a parameter that is not JSON


def recognises(document: Document) -> bool:
    head = document.head
    has_results = '"benchmarks"' in head and '"fullname"' in head
    return head.lstrip().startswith("{") and (has_results or bool(_MARKS.search(head)))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    data = document.json()
    benchmarks = value_at(data, "benchmarks")
    if not benchmarks:
        raise InputError(document.source, "holds no benchmark results")
    records = listed_records(document, benchmarks, "fullname")
    commit = text_at(data, "commit_info", "id")
    builder = BatchBuilder(document.source)
    run = builder.add_run(
        project=first_line(text_at(data, "commit_info", "project")),
        runner=_platform(document),
        host=text_at(data, "machine_info", "node"),
        commit_sha=None if commit in _NO_COMMIT else commit,
        committed_at=time_at(data, "commit_info", "time", warn=builder.warn),
        run_at=time_at(data, "datetime", warn=builder.warn),
        branch=branch_name(text_at(data, "commit_info", "branch")),
        is_dirty=value_at(data, "commit_info", "dirty") is True,
        metadata=_machine(mapping(value_at(data, "machine_info"))) | _extra_info(records),
    )
    extras: list[Measurement] = []
    for line, benchmark in records:
        try:
            result = _result(benchmark, run, line)
        except ValueError as error:
            builder.reject(line, str(benchmark), str(error))
            continue
        builder.add(result)
        extras += _extra_metrics(result, value_at(benchmark, "extra_info"), hints)
    add_findings(builder, run, extras, hints)
    yield builder.build()


def _machine(info: dict[str, Any]) -> dict[str, str]:
    cpu = info.get("cpu")
    usual = {
        "cpu": text_at(cpu, "brand_raw") or text_at(cpu, "brand") or cpu,
        "cpu_count": value_at(cpu, "count"),
        "os": words(text_at(info, "system"), text_at(info, "release")),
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
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for _, benchmark in records:
        stated = prefixed("extra_info", value_at(benchmark, "extra_info"))
        for key, value in metadata(stated).items():
            values[key][value] = None
    return metadata({key: ", ".join(sorted(texts)) for key, texts in values.items()})


def _extra_metrics(result: Result, extra_info: Any, hints: Hints) -> Iterator[Measurement]:
    """The numbers that a rule names. A rule for every metric, `*`, names none."""
    patterns = [pattern.replace("[", "[[]") for pattern in hints.extra_metrics if pattern != "*"]
    for key, value in mapping(extra_info).items():
        is_wanted = key != result.metric and any(fnmatchcase(key, each) for each in patterns)
        if is_wanted and type(value) in (int, float):
            yield Measurement(
                result.test_id, "", number(value), key, line=result.line,
                params=json.loads(result.param_values or "[]"),
                named_params=json.loads(result.named_params or "{}"),
            )  # fmt: skip


def _platform(document: Document) -> str | None:
    folder = document.path.absolute().parent.name if document.path else ""
    return folder if _PLATFORM_FOLDER.fullmatch(folder) else None


def _result(benchmark: Any, run: int, line: int | None) -> Result:
    mean = _statistic(benchmark, "mean")
    if mean is None or not mean > 0:
        raise ValueError("stats.mean is not a positive number")
    ops = _statistic(benchmark, "ops") or 1 / mean  # old versions give only the mean
    if ops < 0:
        raise ValueError("stats.ops is negative")
    params = value_at(benchmark, "params")
    parts = _param_values(text_at(benchmark, "param"), params)
    return Result(
        run=run,
        line=line,
        test_id=text_at(benchmark, "fullname") or text_at(benchmark, "name") or "",
        metric="ops",
        unit="ops/s",
        original_unit="ops/s",
        higher_is_better=True,
        value=ops,
        mean_s=mean,
        max_s=_statistic(benchmark, "max"),
        spread=rate_spread(_statistic(benchmark, "stddev"), ops),
        samples=optional_count(value_at(benchmark, "stats", "rounds")),
        param_values=json.dumps(parts) if parts else None,
        median_s=_statistic(benchmark, "median"),
        min_s=_statistic(benchmark, "min"),
        named_params=json.dumps(_named_params(params)) if mapping(params) else None,
    )


def _statistic(benchmark: Any, name: str) -> float | None:
    try:
        return number(value_at(benchmark, "stats", name))
    except (ValueError, OverflowError):
        return None


def _param_values(param: str | None, params: Any) -> list[str]:
    """The parts of the text in the id's brackets, where the test's parameters settle them."""
    if not param or not isinstance(params, dict):
        return []
    parts = [param] if len(params) == 1 else param.split("-")
    if len(parts) != len(params):
        parts = _spelled_by(param, [str(value) for value in params.values()])
    return parts


def _named_params(params: dict[str, Any]) -> dict[str, str]:
    """As Python prints them, and so as they are in the id."""
    return {
        name: python_text(str(value).removeprefix(_UNSERIALISABLE).removesuffix("]"))
        if str(value).startswith(_UNSERIALISABLE)
        else str(value)
        for name, value in params.items()
    }


def _spelled_by(param: str, values: list[str]) -> list[str]:
    """The values in the order that spells `param`, which need not be their order in the file."""
    parts: list[str] = []
    rest, unused = f"{param}-", sorted(values, key=len, reverse=True)
    while part := next((value for value in unused if rest.startswith(f"{value}-")), None):
        parts.append(part)
        unused.remove(part)
        rest = rest[len(part) + 1 :]
    return [] if rest or unused else parts
