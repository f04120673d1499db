"""Checks that hold for every format, made on what its reader returns."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

import polars as pl

from .batch import SMALL_BATCH, Batch, Reject, Run
from .errors import InputError
from .source.limits import LONGEST_NAME, LONGEST_PARAMETERS
from .values.plausible import is_failed_time

_LIMITS = {
    **dict.fromkeys(("test_id", "metric", "unit", "original_unit"), LONGEST_NAME),
    **dict.fromkeys(("param_values", "named_params"), LONGEST_PARAMETERS),
}
_RUN_NAMES = ("project", "runner", "environment", "branch", "commit_sha", "base_sha")
_FIGURES = ("value", "mean_s", "max_s", "median_s", "min_s", "spread")
_COMPARED = ("value", "baseline_value")
_SHOWN_LENGTH = 80


def screen(source: str, batches: Iterable[Batch]) -> Iterator[Batch]:
    """The batches of one input, without over-long names or times of zero."""
    waiting: dict[int, Run] = {}  # runs whose results so far were all rejected
    for batch in batches:
        _check_names(source, batch.runs.values())
        if not waiting and _is_small_and_sound(batch.results):
            yield batch
            continue
        results, rejects = _without_long_names(source, batch.results)
        if rejects or waiting:
            waiting |= batch.runs
            runs = {key: waiting.pop(key) for key in results["run"].unique() if key in waiting}
            batch = replace(batch, runs=runs, results=results, rejects=batch.rejects + rejects)
        yield _with_zero_times_failed(source, batch)


def _is_small_and_sound(results: pl.DataFrame) -> bool:
    """Spares each of thousands of small files a dozen queries. A character is at most 4 bytes."""
    if results.height > SMALL_BATCH:
        return False
    values = {name: results.get_column(name).to_list() for name in (*_LIMITS, *_COMPARED)}
    return not any(0 in values[name] for name in _COMPARED) and all(
        4 * max(map(len, filter(None, values[name])), default=0) <= limit
        for name, limit in _LIMITS.items()
    )


def _check_names(source: str, runs: Collection[Run]) -> None:
    for field in _RUN_NAMES:
        if max(map(len, filter(None, map(attrgetter(field), runs))), default=0) > LONGEST_NAME:
            raise InputError(source, _too_long(field, LONGEST_NAME))


def _without_long_names(source: str, results: pl.DataFrame) -> tuple[pl.DataFrame, list[Reject]]:
    rejects = []
    for name, limit in _LIMITS.items():
        is_long = (results[name].str.len_bytes() > limit).fill_null(False)
        if is_long.any():
            shown = results.filter(is_long).select(
                "line", pl.col("test_id").str.head(_SHOWN_LENGTH)
            )
            rejects += [
                Reject(source, line, text, _too_long(name, limit))
                for line, text in shown.iter_rows()
            ]
            results = results.filter(~is_long)
    return results, rejects


def _too_long(name: str, limit: int) -> str:
    return f"its {name} is longer than the limit of {limit:,} bytes; shorten it"


def _with_zero_times_failed(source: str, batch: Batch) -> Batch:
    results = batch.results
    if not ((results["value"] == 0).any() or (results["baseline_value"] == 0).any()):
        return batch
    value, baseline = pl.col("value"), pl.col("baseline_value")
    series = ("metric", "unit", "test_id")
    zeros = results.filter((value == 0) | (baseline == 0)).select(series).unique()
    takes_time = [is_failed_time(metric, unit, 0, test) for metric, unit, test in zeros.iter_rows()]
    zeros = zeros.with_columns(takes_time=pl.Series(takes_time, dtype=pl.Boolean))
    marked = results.join(zeros, on=series, how="left", maintain_order="left")
    has_no_time = (pl.col("takes_time") & (value == 0)).fill_null(False)
    # The script that wrote 0 for the time wrote it for the rate too.
    has_no_rate = (value == 0) & pl.col("higher_is_better") & pl.col("unit").str.ends_with("/s")
    is_failed = has_no_time | (has_no_rate & has_no_time.any().over("run")).fill_null(False)
    has_no_baseline = (pl.col("takes_time") & (baseline == 0)).fill_null(False)
    failed = marked.filter(has_no_time | has_no_baseline)
    if failed.is_empty():
        return batch
    results = marked.with_columns(
        pl.when(~is_failed).then(pl.col(_FIGURES)).name.keep(),
        baseline_value=pl.when(~has_no_baseline).then(baseline),
        status=pl.when(is_failed).then(pl.lit("failed")).otherwise("status"),
    ).drop("takes_time")
    return replace(batch, results=results, warnings=[*batch.warnings, _warning(source, failed)])


def _warning(source: str, failed: pl.DataFrame) -> str:
    line, test_id = failed.select("line", "test_id").row(0)
    others = f", as do {failed.height - 1:,} more results" if failed.height > 2 else ""
    others = ", as does 1 more result" if failed.height == 2 else others
    problem = f"{test_id} has a time of exactly 0{others}; that is taken for a failed run"
    return str(InputError(source, problem, line))
