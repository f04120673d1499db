"""criterion's `target/criterion` folder, which is one run: the latest result of each benchmark.

Ids and values are those that `cargo bench` prints, so the two formats continue each other's series.
"""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..batch import Run
from ..builder import BadRow, Finding, Measurement
from ..errors import InputError
from ..source.document import Document, source_name
from ..values.fields import number, string, text_at, value_at
from .shared.records import measure_each

_ESTIMATES = "estimates.json"
_DESCRIPTION = "benchmark.json"
_LATEST = "new"  # beside base, change and any saved baselines
_OWN_FILES = {_ESTIMATES, _DESCRIPTION, "sample.json", "tukey.json", "raw.csv"}
_RATE_UNITS = {"bytes": "B/s", "bytesdecimal": "B/s", "elements": "elem/s", "bits": "bit/s"}
_LONGEST_BENCHMARK_S = 3600


def recognises(document: Document) -> bool:
    return any(_latest(document))


def read(document: Document) -> Iterator[Finding]:
    if not recognises(document):
        raise document.error("is not criterion's folder; pass target/criterion")
    times = {path: path.stat().st_mtime for path in _latest(document)}
    # criterion keeps the results of benchmarks that it did not run again.
    ends = pairwise(sorted(times.values()))
    start = max((later for end, later in ends if later - end > _LONGEST_BENCHMARK_S), default=0)
    if stale := [path for path, time in times.items() if time < start]:
        document.warn(
            f"left out {len(stale)} of {len(times)} benchmarks, such as "
            f"{stale[0].parent.parent.name}, whose results are those of an earlier run"
        )
    yield Run(document.source)
    for path in (path for path, time in times.items() if time >= start):
        yield from _findings(path.parent)


def gathered(files: dict[str, Path]) -> dict[str, Path]:
    """A folder's files by source, with each of criterion's folders in place of its contents."""
    latest = {
        source: path
        for source, path in files.items()
        if _is_latest(path) and path.with_name(_DESCRIPTION).is_file()
    }
    if not latest:
        return files
    given = Path(os.path.commonpath([path.parent for path in files.values()]))
    roots = {}
    for source, path in latest.items():
        depth = min(_depth(path), len(path.relative_to(given).parts))
        root = source.rsplit(os.sep, depth)[0] if source.count(os.sep) >= depth else os.curdir
        roots[root] = path.parents[depth - 1]
    others = {
        source: path
        for source, path in files.items()
        if not (path.name in _OWN_FILES or path.suffix in (".html", ".svg"))
        or not any(map(path.is_relative_to, roots.values()))
    }
    return roots | others


def _is_latest(path: Path) -> bool:
    return path.name == _ESTIMATES and path.absolute().parent.name == _LATEST


def _latest(document: Document) -> Iterator[Path]:
    if document.path and document.path.is_dir():
        yield from filter(_is_latest, sorted(document.path.rglob(_ESTIMATES)))


def _depth(estimates: Path) -> int:
    """How far a benchmark's file lies below criterion's folder."""
    try:
        directory = text_at(_json(estimates.with_name(_DESCRIPTION)), "directory_name")
    except InputError:
        directory = None
    return len(f"{directory}/{_LATEST}/{_ESTIMATES}".split("/"))


def _json(path: Path) -> Any:
    return Document.from_path(path).json()


def _findings(folder: Path) -> Iterator[Finding]:
    try:
        record = {name: _json(folder / f"{name}.json") for name in ("benchmark", "estimates")}
        sample = _json(path) if (path := folder / "sample.json").is_file() else None
    except InputError as error:
        yield BadRow(None, source_name(folder), str(error))
    else:
        yield from measure_each([(None, record)], lambda each: _measure(**each, sample=sample))


def _measure(benchmark: Any, estimates: Any, sample: Any) -> Iterator[Measurement]:
    # Before version 0.3.2 the statistics were spelt Mean and StdDev.
    estimates = {name.lower().replace("_", ""): each for name, each in estimates.items()}
    typical = estimates.get("slope") or estimates["mean"]
    counts, totals = (value_at(sample, key) or () for key in ("iters", "times"))
    times = [number(total) / number(count) for total, count in zip(totals, counts, strict=True)]
    name, value = string(benchmark["full_id"]), benchmark.get("value_str")
    nanoseconds = number(typical["point_estimate"])
    test = Measurement(name, "ns", params=name.split("/")[1:])
    if value is not None:
        test = test.but(named_params={"value": string(value)})
    yield test.but(
        value=nanoseconds,
        spread=value_at(estimates, "stddev", "point_estimate"),
        median=value_at(estimates, "median", "point_estimate"),
        minimum=min(times, default=None),
        maximum=max(times, default=None),
        samples=len(times),
    )
    amounts = benchmark.get("throughput") or {}
    for kind, amount in amounts.get("ElementsAndBytes", amounts).items():
        if kind.lower() in _RATE_UNITS and nanoseconds:
            rate = number(amount) / nanoseconds * 1e9
            yield test.but(unit_text=_RATE_UNITS[kind.lower()], value=rate)
