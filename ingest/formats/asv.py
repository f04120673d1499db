"""asv's result files, in formats 1 and 2: one machine, commit and environment each.

Units and the names of parameters come from the `benchmarks.json` above the file. Without it, a
benchmark's name gives its unit.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product, zip_longest
from math import isnan, prod
from pathlib import Path
from statistics import NormalDist
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement, with_params
from ..source.document import Document
from ..values.fields import mapping_at, number, text_at, time_at, value_at
from .shared.metadata import metadata, prefixed
from .shared.records import keyed_records, measure_each, opens_with, python_text

# Format 1 names its commit after the results, which can fill the head.
_FORMAT_1_OPENING = re.compile(r'\s*\{\s*"(?:results|benchmark_version)"\s*:\s*\{\s*"\w+\.')
_KIND = re.compile(r"(?:^|\.)(time|timeraw|mem|peakmem)(?:_|(?-i:[A-Z]))\w*$", re.IGNORECASE)
_MEASURES = {
    "time": ("seconds", "median_time"),
    "timeraw": ("seconds", "median_time"),
    "mem": ("bytes", None),
    "peakmem": ("bytes", "peak_memory"),
}
_STATISTICS = ("stats_q_25", "stats_q_75", "stats_repeat", "stats_min")
_QUARTILE_GAP = 2 * NormalDist().inv_cdf(0.75)  # in standard deviations
_MOST_COMBINATIONS = 100_000
_UNNAMED_UNIT = "unit"  # asv's default for a track_ benchmark


def recognises(document: Document) -> bool:
    is_format_1 = bool(_FORMAT_1_OPENING.match(document.head))
    return is_format_1 or opens_with(document, "{", "commit_hash", "result_columns|requirements")


def read(document: Document) -> Iterator[Finding]:
    report = document.json()
    if (version := value_at(report, "version")) not in (None, 1, 2, "1", "2"):
        raise document.error(f"asv format {version} is not known; 1 and 2 are")
    records = list(keyed_records(document, value_at(report, "results")))
    yield Run(
        document.source,
        runner=text_at(report, "params", "machine"),
        environment=text_at(report, "env_name") or _unnamed_environment(report),
        commit_sha=text_at(report, "commit_hash"),
        committed_at=time_at(report, "date", warn=document.warn),
        is_author_date=True,
        run_at=time_at(sorted(_start_times(report)), 0),
        metadata=_machine(report),
    )
    catalogue = _catalogue(document.path)
    yield from measure_each(records, lambda benchmark: _measure(report, catalogue, *benchmark))


def _machine(report: Any) -> dict[str, str]:
    """`params` mixes the machine's description with the requirements."""
    requirements = mapping_at(report, "requirements")
    elsewhere = {"machine", *requirements, *mapping_at(report, "env_vars")}
    params = {
        "cpu_count" if key == "num_cpu" else key: value
        for key, value in mapping_at(report, "params").items()
        if key not in elsewhere
    }
    versions = {name.removeprefix("pip+"): version for name, version in requirements.items()}
    return metadata(params, {"python": report.get("python")}, prefixed("dependency", versions))


def _measure(report: Any, catalogue: Any, name: str, row: Any) -> Iterator[Measurement]:
    columns = _columns(report, row)
    described = mapping_at(catalogue, name)
    cases = _cases(
        name,
        text_at(described, "unit") or "",
        tuple(map(str, described.get("param_names") or ())),
        tuple(tuple(map(str, axis)) for axis in columns.get("params") or ()),
    )
    values = [None] * len(cases) if columns.get("result") is None else _listed(columns["result"])
    if len(values) != len(cases):
        raise ValueError(f"{len(values)} results for {len(cases)} combinations of parameters")
    statistics = [columns.get(key) or () for key in (*_STATISTICS, "samples")]
    outcomes = islice(zip_longest(cases, values, *statistics), len(cases))
    for case, value, low, high, count, least, samples in outcomes:
        if value is None or isnan(number(value)):
            yield case.but(status="failed" if value is None else "skipped")
            continue
        # The standard deviation of a normal distribution with these quartiles.
        spread = None if None in (low, high) else (number(high) - number(low)) / _QUARTILE_GAP
        yield case.but(value=value, spread=spread, minimum=min(samples or [least]), samples=count)


def _columns(report: Any, row: Any) -> dict[str, Any]:
    """A benchmark's row of either format, under the column names of format 2."""
    if "result_columns" in report:
        return dict(zip(report["result_columns"], row, strict=False))
    if not isinstance(row, dict):
        return {"result": row}
    stats = _listed(row.get("stats"))
    return row | {
        key: [value_at(each, key.removeprefix("stats_")) for each in stats] for key in _STATISTICS
    }


@lru_cache(maxsize=4096)
def _cases(
    name: str, stated_unit: str, param_names: tuple[str, ...], axes: tuple[tuple[str, ...], ...]
) -> list[Measurement]:
    """A benchmark with each combination of its parameters. The last varies fastest."""
    if prod(map(len, axes)) > _MOST_COMBINATIONS:
        raise ValueError(
            f"more combinations of parameters than the limit of {_MOST_COMBINATIONS:,}"
        )
    tracked = "" if stated_unit == _UNNAMED_UNIT else stated_unit, None
    unit_text, metric = _MEASURES[kind[1].lower()] if (kind := _KIND.search(name)) else tracked
    # The catalogue describes the benchmark as it is now, which may be with other parameters.
    keys = param_names if len(param_names) == len(axes) else ()
    cases = []
    for params in product(*([python_text(value) for value in axis] for axis in axes)):
        test = Measurement(with_params(name, params), unit_text, metric=metric, params=params)
        cases.append(test.but(named_params=dict(zip(keys, params, strict=False))))
    return cases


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
    requirements = sorted(mapping_at(report, "requirements").items())
    parts = [f"{name}{version or ''}" for name, version in requirements]
    return "-".join([f"py{report.get('python', '')}", *parts])


def _start_times(report: Any) -> list[float]:
    """In Unix milliseconds."""
    times = list(mapping_at(report, "started_at").values())
    if "started_at" in report.get("result_columns", ()):
        column = report["result_columns"].index("started_at")
        times = [value_at(row, column) for row in report["results"].values()]
    return [time for time in times if time and type(time) in (int, float)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
