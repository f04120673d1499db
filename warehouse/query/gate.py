"""The gate: judging a change against its baseline and history, with nothing stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..build.steps import run_phase, use_analysis
from ..engine.frames import fetch

# Fills the tables `candidates` and `submitted`, and returns its warnings.
Submit = Callable[[DuckDBPyConnection], list[str]]


@dataclass(frozen=True)
class Check:
    verdict: Literal["passed", "failed", "inconclusive"]
    results: pl.DataFrame  # one row per test and metric of each judged commit, worst first
    suites: pl.DataFrame  # one row per judged commit and runner
    warnings: list[str]
    failed_jobs: list[str]  # benchmark jobs of a stored pull request that gave no results

    @property
    def passed(self) -> bool:
        """Whether nothing failed, which an inconclusive check also meets."""
        return self.verdict != "failed"


def is_any_judged(results: pl.DataFrame) -> bool:
    """Whether some result had a baseline, a history or a limit to be held to."""
    return bool(results["judged_by"].count() or results["limit_value"].count())


def judge(
    connection: DuckDBPyConnection,
    submit: Submit,
    accept: Sequence[str] = (),
    looks_again: bool = False,
    large_size: float | None = None,
) -> list[str]:
    """Leave a temporary table for each file of sql/gate, and return the warnings of `submit`.

    `looks_again` holds the error rates for a caller that asks again after every pair.
    `large_size` is the drop, in log units, that a pass must rule out, if not the usual one.
    """
    use_analysis(connection)
    warnings = submit(connection)
    connection.execute(
        "create or replace temp table options as select ?::varchar[] as accept, ? as looks_again,"
        " coalesce(?::double, analysis.large_drop()) as large_size",
        [list(accept), looks_again, large_size],
    )
    run_phase(connection, "gate", drops=False)
    return warnings


def check(
    connection: DuckDBPyConnection,
    submit: Submit,
    accept: Sequence[str] = (),
    *,
    looks_again: bool = False,
    large_size: float | None = None,
) -> Check:
    """What `judge` finds, with the gravest verdict of its pull requests."""
    warnings = judge(connection, submit, accept, looks_again, large_size)
    results = fetch(connection, "from check_results")
    if results.is_empty():
        raise BenchhouseError("; ".join(["nothing to judge: there are no results", *warnings[:3]]))
    suites = fetch(connection, "select * exclude (candidate_key) from suites order by all")
    warnings += fetch(connection, "from blind_spots")["note"].to_list()
    jobs = fetch(connection, "from failed_jobs")["job"].to_list()
    warnings += [f"a job failed, and gave no results: {job}" for job in jobs]
    verdicts = fetch(connection, "from verdicts")["verdict"]
    verdict = min(verdicts, key=["failed", "inconclusive", "passed"].index)
    return Check(verdict, results, suites, warnings, jobs)
