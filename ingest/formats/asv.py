"""asv's result files, in formats 1 and 2: one machine, commit and environment each.

Units and the names of parameters come from the `benchmarks.json` above the file. Without it, a
benchmark's name gives its unit.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from math import isnan, prod
from operator import itemgetter
from pathlib import Path
from statistics import NormalDist
from typing import Any

from ..batch import Batch, Result
from ..builder import BatchBuilder
from ..errors import InputError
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
_QUARTILE_GAP_IN_SIGMAS = 2 * NormalDist().inv_cdf(0.75)
_MOST_COMBINATIONS = 100_000
_TIMING = ("seconds", "median_time")
_PLAIN_FIGURES = itemgetter("result", "stats_q_25", "stats_q_75", "stats_repeat")
_UNNAMED_UNIT = "unit"  # asv's default for a track_ benchmark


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
    if "result_columns" in report and not (hints.higher_is_better or hints.lower_is_better):
        records = list(_add_plain_timings(builder, run, report["result_columns"], records))
    catalogue = _catalogue(document.path) if records else None
    findings = measure_each(records, lambda benchmark: _measure(report, catalogue, *benchmark))
    add_findings(builder, run, findings, hints)
    yield with_results(builder)


def _add_plain_timings(
    builder: BatchBuilder, run: int, column_names: list[str], records: list[Record]
) -> Iterator[Record]:
    """Adds the usual benchmarks, which fill thousands of files, and yields any others."""
    for line, (name, row) in records:
        try:
            columns = dict(zip(column_names, row, strict=False))
            [value], [low], [high], [repeat] = _PLAIN_FIGURES(columns)
            [samples] = columns.get("samples") or [None]
            result = Result(
                run, line, name, _TIMING[1], "s", _TIMING[0], False, value, None, None, None,
                (high - low) / _QUARTILE_GAP_IN_SIGMAS, optional_count(repeat), "ok", None, value,
                float(min(samples)) if samples else None,
            )  # fmt: skip
            is_plain = type(value) is float and value > 0 and not columns["params"]
        except (ArithmeticError, LookupError, TypeError, ValueError):
            is_plain = False
        if is_plain and _unit_and_metric(name, "") == _TIMING:
            builder.add(result)
        else:
            yield line, (name, row)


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
    columns = _columns(report, row)
    unit_text, metric = _unit_and_metric(name, text_at(catalogue, name, "unit") or "")
    param_names = value_at(catalogue, name, "param_names") or ()
    for index, (params, figure) in enumerate(_combinations(columns)):
        # The catalogue describes the benchmark as it is now, which may be with other parameters.
        named = (
            dict(zip(param_names, params, strict=True)) if len(param_names) == len(params) else {}
        )
        test = Measurement(
            with_params(name, params), unit_text, None, metric, params=params, named_params=named
        )
        if figure is None:
            yield test._replace(status="failed")
        elif isnan(value := number(figure)):
            yield test._replace(status="skipped")
        else:
            low, high = (value_at(columns, f"stats_q_{q}", index) for q in (25, 75))
            samples = value_at(columns, "samples", index)
            yield test._replace(
                value=value,
                spread=_spread(low, high),
                samples=optional_count(value_at(columns, "stats_repeat", index)),
                minimum=optional_number(
                    min(samples) if samples else value_at(columns, "stats_min", index)
                ),
            )


def _spread(lower_quartile: Any, upper_quartile: Any) -> float | None:
    """The standard deviation of a normal distribution with these quartiles."""
    if lower_quartile is None or upper_quartile is None:
        return None
    return (number(upper_quartile) - number(lower_quartile)) / _QUARTILE_GAP_IN_SIGMAS


def _columns(report: Any, row: Any) -> dict[str, Any]:
    """A benchmark's row of either format, under the column names of format 2."""
    if "result_columns" in report:
        return dict(zip(report["result_columns"], row, strict=False))
    if not isinstance(row, dict):
        return {"result": row}
    stats = _listed(row.get("stats"))
    keys = ("q_25", "q_75", "repeat", "min")
    return row | {f"stats_{key}": [value_at(each, key) for each in stats] for key in keys}


def _combinations(columns: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each combination of parameters with its figure. The last parameter varies fastest."""
    axes = [[python_text(str(value)) for value in axis] for axis in columns.get("params") or ()]
    count = prod(map(len, axes))
    figures = columns.get("result")
    figures = [None] * min(count, _MOST_COMBINATIONS) if figures is None else _listed(figures)
    if len(figures) != count:
        raise ValueError(f"{len(figures)} results for {count} combinations of parameters")
    return zip(product(*axes), figures, strict=True)


@lru_cache(maxsize=4096)
def _unit_and_metric(name: str, stated_unit: str) -> tuple[str, str | None]:
    kind = match[1].lower() if (match := _KIND.search(name)) else "track"
    if kind.startswith("time"):
        return _TIMING
    if kind.endswith("mem"):
        return "bytes", "peak_memory" if kind == "peakmem" else None
    return "" if stated_unit == _UNNAMED_UNIT else stated_unit, None


def _catalogue(result_file: Path | None) -> Any:
    for folder in islice(result_file.resolve().parents, 2) if result_file else ():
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
