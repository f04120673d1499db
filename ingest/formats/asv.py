"""asv's result files, in formats 1 and 2: one machine, commit and environment each.

Units and the names of parameters come from the `benchmarks.json` above the file. Without it, a
benchmark's name gives its unit.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product, zip_longest
from math import isnan, prod
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple

from ..batch import Batch, Result, Status
from ..builder import BatchBuilder
from ..errors import RECORD_ERRORS, InputError
from ..hints import Hints
from ..source.document import Document
from ..values.fields import text_at, time_at, value_at
from ..values.ids import with_params
from .shared.measurements import Measurement, add_findings, with_results
from .shared.metadata import mapping, metadata, prefixed
from .shared.records import (
    Record,
    keyed_records,
    measure_each,
    number,
    opens_with,
    optional_count,
    optional_number,
    python_text,
)

# Format 1 names its commit after the results, which can fill the head.
_FORMAT_1_OPENING = re.compile(r'\s*\{\s*"(?:results|benchmark_version)"\s*:\s*\{\s*"\w+\.')
_KIND = re.compile(r"(?:^|\.)(time|timeraw|mem|peakmem)(?:_|(?-i:[A-Z]))\w*$", re.IGNORECASE)
_QUARTILE_GAP = 2 * NormalDist().inv_cdf(0.75)  # in standard deviations
_MOST_COMBINATIONS = 100_000
_TIMING = ("seconds", "median_time")
_UNNAMED_UNIT = "unit"  # asv's default for a track_ benchmark


class _Case(NamedTuple):
    """A benchmark with one combination of its parameters."""

    test_id: str
    params: tuple[str, ...]
    named: dict[str, str]
    params_json: str | None
    named_json: str | None


# A case with its status, value, spread, number of samples and minimum.
_Outcome = tuple[_Case, Status, float | None, float | None, int | None, float | None]


def recognises(document: Document) -> bool:
    return bool(_FORMAT_1_OPENING.match(document.head)) or any(
        opens_with(document, "{", "commit_hash", key) for key in ("result_columns", "requirements")
    )


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    report = document.json()
    if (version := value_at(report, "version")) not in (None, 1, 2, "1", "2"):
        raise InputError(document.source, f"asv format {version} is not known; 1 and 2 are")
    records = keyed_records(document, value_at(report, "results"))
    builder = BatchBuilder(document.source)
    run = builder.add_run(
        runner=text_at(report, "params", "machine"),
        environment=text_at(report, "env_name") or _unnamed_environment(report),
        commit_sha=text_at(report, "commit_hash"),
        committed_at=time_at(report, "date", warn=builder.warn),
        is_author_date=True,
        run_at=time_at([min(_start_times(report), default=None)], 0),
        metadata=_machine(report),
    )
    catalogue = _catalogue(document.path)
    if not (hints.higher_is_better or hints.lower_is_better):
        records = list(_add_timings(builder, run, report, catalogue, records))
    findings = measure_each(records, lambda benchmark: _measure(report, catalogue, *benchmark))
    add_findings(builder, run, findings, hints)
    yield with_results(builder)


def _add_timings(
    builder: BatchBuilder, run: int, report: Any, catalogue: Any, records: list[Record]
) -> Iterator[Record]:
    """Adds sound timings, which fill thousands of files and need no converting. Yields the rest."""
    unit_text, metric = _TIMING
    for line, (name, row) in records:
        try:
            outcomes = _outcomes(report, catalogue, name, row)
        except RECORD_ERRORS:
            outcomes = []
        is_sound = outcomes and not [each for each in outcomes if (each[2] or 0) < 0]
        if not is_sound or _unit_and_metric(name, "") != _TIMING:
            yield line, (name, row)
            continue
        for case, status, value, spread, samples, minimum in outcomes:
            result = Result(
                run, line, case.test_id, metric, "s", unit_text, False, value, None, None, None,
                spread, samples, status, case.params_json, value, minimum, case.named_json,
            )  # fmt: skip
            builder.add(result)


def _machine(report: Any) -> dict[str, str]:
    """`params` mixes the machine's description with the requirements."""
    requirements = mapping(report.get("requirements"))
    elsewhere = {"machine", *requirements, *mapping(report.get("env_vars"))}
    params = {
        "cpu_count" if key == "num_cpu" else key: value
        for key, value in mapping(report.get("params")).items()
        if key not in elsewhere
    }
    versions = {name.removeprefix("pip+"): version for name, version in requirements.items()}
    return metadata(params, {"python": report.get("python")}, prefixed("dependency", versions))


def _measure(report: Any, catalogue: Any, name: str, row: Any) -> Iterator[Measurement]:
    unit_text, metric = _unit_and_metric(name, text_at(catalogue, name, "unit") or "")
    for case, status, value, spread, samples, minimum in _outcomes(report, catalogue, name, row):
        yield Measurement(
            case.test_id, unit_text, value, metric, spread, samples=samples, status=status,
            params=case.params, minimum=minimum, named_params=case.named,
        )  # fmt: skip


def _outcomes(report: Any, catalogue: Any, name: str, row: Any) -> list[_Outcome]:
    columns = _columns(report, row)
    cases = _cases(catalogue, name, columns)
    figures = columns.get("result")
    figures = [None] * len(cases) if figures is None else _listed(figures)
    if len(figures) != len(cases):
        raise ValueError(f"{len(figures)} results for {len(cases)} combinations of parameters")
    column = columns.get
    statistics: Iterator[tuple[Any, ...]] = zip_longest(
        cases, figures, column("stats_q_25") or (), column("stats_q_75") or (),
        column("stats_repeat") or (), column("samples") or (), column("stats_min") or (),
    )  # fmt: skip
    outcomes: list[_Outcome] = []
    for case, figure, low, high, repeat, samples, minimum in islice(statistics, len(cases)):
        if figure is None or isnan(value := number(figure)):
            outcomes.append(
                (case, "failed" if figure is None else "skipped", None, None, None, None)
            )
            continue
        # The standard deviation of a normal distribution with these quartiles.
        spread = None if None in (low, high) else (number(high) - number(low)) / _QUARTILE_GAP
        minimum = optional_number(min(samples) if samples else minimum)
        outcomes.append((case, "ok", value, spread, optional_count(repeat), minimum))
    return outcomes


def _columns(report: Any, row: Any) -> dict[str, Any]:
    """A benchmark's row of either format, under the column names of format 2."""
    if "result_columns" in report:
        return dict(zip(report["result_columns"], row, strict=False))
    if not isinstance(row, dict):
        return {"result": row}
    stats = _listed(row.get("stats"))
    keys = ("q_25", "q_75", "repeat", "min")
    return row | {f"stats_{key}": [value_at(each, key) for each in stats] for key in keys}


def _cases(catalogue: Any, name: str, columns: dict[str, Any]) -> list[_Case]:
    if not (axes := columns.get("params")):
        return _combinations(name, (), ())
    names = tuple(map(str, value_at(catalogue, name, "param_names") or ()))
    return _combinations(name, names, tuple(tuple(map(str, axis)) for axis in axes))


@lru_cache(maxsize=1024)
def _combinations(
    name: str, param_names: tuple[str, ...], axes: tuple[tuple[str, ...], ...]
) -> list[_Case]:
    """The last parameter varies fastest."""
    if prod(map(len, axes)) > _MOST_COMBINATIONS:
        raise ValueError(
            f"more than the limit of {_MOST_COMBINATIONS:,} combinations of parameters"
        )
    cases = []
    for params in product(*([python_text(value) for value in axis] for axis in axes)):
        # The catalogue describes the benchmark as it is now, which may be with other parameters.
        named = dict(zip(param_names, params, strict=True)) if len(param_names) == len(axes) else {}
        texts = (json.dumps(each) if each else None for each in (params, named))
        cases.append(_Case(with_params(name, params), params, named, *texts))
    return cases


@lru_cache(maxsize=4096)
def _unit_and_metric(name: str, stated_unit: str) -> tuple[str, str | None]:
    kind = match[1].lower() if (match := _KIND.search(name)) else "track"
    if kind.startswith("time"):
        return _TIMING
    if kind.endswith("mem"):
        return "bytes", "peak_memory" if kind == "peakmem" else None
    return "" if stated_unit == _UNNAMED_UNIT else stated_unit, None


def _catalogue(result_file: Path | None) -> Any:
    for folder in islice(result_file.absolute().parents, 2) if result_file else ():
        if (path := folder / "benchmarks.json").is_file():
            return _parsed(path, path.stat().st_mtime_ns)
    return None


@lru_cache(maxsize=1)
def _parsed(path: Path, _modified_ns: int) -> Any:
    """Thousands of result files share one catalogue."""
    return Document.from_path(path).json()


def _unnamed_environment(report: Any) -> str:
    """Early files lack `env_name`, which asv composes like this."""
    requirements = sorted((report.get("requirements") or {}).items())
    parts = [f"{name}{version or ''}" for name, version in requirements]
    return "-".join([f"py{report.get('python', '')}", *parts])


def _start_times(report: Any) -> list[float]:
    """In Unix milliseconds."""
    times = list(mapping(report.get("started_at")).values())
    if "started_at" in report.get("result_columns", ()):
        column = report["result_columns"].index("started_at")
        times = [value_at(row, column) for row in report["results"].values()]
    return [time for time in times if time and type(time) in (int, float)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
