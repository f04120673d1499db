"""pytest-benchmark's JSON, from `--benchmark-json` or saved under `.benchmarks/`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..batch import Batch, Result
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..values.fields import first_line, text_at, time_at, value_at
from ..values.rates import rate_spread
from .shared.records import listed_records, number, optional_count

_MARKS = re.compile(r'"(?:machine_info|commit_info)"\s*:\s*\{')
# Saved runs are filed by platform, as in Linux-CPython-3.12-64bit. Host names change with every
# CI job, so this folder is the only runner name that the tool offers.
_PLATFORM_FOLDER = re.compile(r"\w+-\w+-\d+\.\d+t?-\d+bit")
_NO_COMMIT = ("unversioned", "unknown")


def recognises(document: Document) -> bool:
    head = document.head
    has_results = '"benchmarks"' in head and '"fullname"' in head
    return head.lstrip().startswith("{") and (has_results or bool(_MARKS.search(head)))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    data = document.json()
    benchmarks = value_at(data, "benchmarks")
    if not benchmarks:
        raise InputError(document.source, "holds no benchmark results")
    commit = text_at(data, "commit_info", "id")
    builder = BatchBuilder(document.source)
    run = builder.add_run(
        project=first_line(text_at(data, "commit_info", "project")),
        runner=_platform(document),
        host=text_at(data, "machine_info", "node"),
        commit_sha=None if commit in _NO_COMMIT else commit,
        committed_at=time_at(data, "commit_info", "time", warn=builder.warn),
        run_at=time_at(data, "datetime", warn=builder.warn),
    )
    for line, benchmark in listed_records(document, benchmarks, "fullname"):
        try:
            builder.add(_result(benchmark, run, line))
        except ValueError as error:
            builder.reject(line, str(benchmark), str(error))
    yield builder.build()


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
        param_values=_param_values(text_at(benchmark, "param"), value_at(benchmark, "params")),
    )


def _statistic(benchmark: Any, name: str) -> float | None:
    try:
        return number(value_at(benchmark, "stats", name))
    except (ValueError, OverflowError):
        return None


def _param_values(param: str | None, params: Any) -> str | None:
    """The parts of the text in the id's brackets, where the test's parameters settle them."""
    if not param or not isinstance(params, dict):
        return None
    parts = [param] if len(params) == 1 else param.split("-")
    if len(parts) != len(params):
        parts = _spelled_by(param, [str(value) for value in params.values()])
    return json.dumps(parts) if parts else None


def _spelled_by(param: str, values: list[str]) -> list[str]:
    """The values in the order that spells `param`, which need not be their order in the file."""
    parts: list[str] = []
    rest, unused = f"{param}-", sorted(values, key=len, reverse=True)
    while part := next((value for value in unused if rest.startswith(f"{value}-")), None):
        parts.append(part)
        unused.remove(part)
        rest = rest[len(part) + 1 :]
    return [] if rest or unused else parts
