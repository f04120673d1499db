"""`check --against`: measuring the working tree and its base in turn, until the gate is sure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import polars as pl
from duckdb import DuckDBPyConnection

from ..query.gate import Check, check
from ..query.submission import submit_files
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
    return check(connection, submit, accept, looks_again=True, large_size=large_size)


def check_against(bench: Bench, revision: str, pr: int | None, accept: Sequence[str]) -> Check:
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
