"""`check`. With --against it measures the working tree and its base in turn, until it is sure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress

from ..config import NO_HINTS, Config
from ..query import gate
from ..query.gate import Check
from ..query.lookup import several
from ..query.submission import check_given, submit_files
from ..store.update import analysed
from .bench import Bench, Measured

# What is still in doubt after so many pairs is too noisy for more to help.
MOST_PAIRS = 25
OUT_OF_TIME = "the --budget ran out"

T = TypeVar("T")


def in_turn(sides: Sequence[T], pair: int) -> Sequence[T]:
    """Each goes first in turn, so that neither always meets a warm machine."""
    return sides[:: -1 if pair % 2 else 1]


def judge(
    connection: DuckDBPyConnection,
    runs: Sequence[Measured],
    baselines: Sequence[Measured],
    accept: Sequence[str] = (),
    large_size: float | None = None,
) -> Check:
    """The gate's verdict on runs made here, under the warehouse's rules but without its history."""
    submit = partial(
        submit_files, inputs=runs, baselines=baselines, branch=None, uses_history=False
    )
    return gate.check(connection, submit, accept, looks_again=True, large_size=large_size)


def check(
    config: Config,
    path: str | Path | None = None,
    *,
    pr: int | None = None,
    hints: Hints = NO_HINTS,
    accept: str | Sequence[str] = (),
    against: str | None = None,
    command: str | None = None,
    budget: float | str = "10m",
    progress: Progress | None = None,
) -> Check:
    """Judge a stored pull request, files of results, or the working tree `against` a commit."""
    if against is None:
        if command:
            raise BenchhouseError("--command goes with --against")
        return check_given(config, path, pr or hints.pr, hints, several(accept))
    if path or hints.baseline:
        raise BenchhouseError("--against measures both sides, so it takes no FILE or --baseline")
    with Bench(config, command, hints, progress, budget) as bench:
        return _check_against(bench, against, pr or hints.pr, several(accept))


def _check_against(bench: Bench, revision: str, pr: int | None, accept: Sequence[str]) -> Check:
    repository = bench.repository
    base = repository.merge_base(repository.commit(revision), repository.commit("HEAD"))
    sides: dict[str | None, list[Measured]] = {base: [], None: []}
    in_doubt = None
    with analysed(bench.config) as connection:
        for pair in range(MOST_PAIRS):
            doubts = "" if in_doubt is None else f", {in_doubt.height:,} in doubt"
            bench.report(f"Measuring pair {pair + 1}{doubts}", 0, None)
            for sha in in_turn(list(sides), pair):
                sides[sha].append(bench.measure(sha, in_doubt))
            outcome = judge(connection, sides[None], sides[base], accept)
            in_doubt = outcome.results.drop_nulls("more_runs")
            if in_doubt.is_empty():
                break
            if not bench.has_time():
                outcome.warnings.append(OUT_OF_TIME)
                break
    return replace(outcome, suites=outcome.suites.with_columns(pr=pl.lit(pr, pl.Int32)))
