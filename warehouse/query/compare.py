"""What changed between two commits, two runners, or a pull request and its base."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from .gate import check
from .lookup import listed, only_project, require, require_runner
from .submission import submit_pull_request

RUNNER_PREFIX = "runner:"


@dataclass(frozen=True)
class Comparison:
    results: pl.DataFrame  # one row per runner, test and metric, worst first
    families: pl.DataFrame  # one row per runner, family and metric
    suites: pl.DataFrame  # one row per runner and metric
    notes: list[str]


def compare(
    connection: DuckDBPyConnection,
    before: str,
    after: str,
    *,
    project: str | None,
    runner: str | None,
    at: str | None,
) -> Comparison:
    require_runner(connection, project, runner)
    runners = fetch(
        connection,
        "select project, runner from store.runners where project = coalesce(?, project)",
        [project],
    )
    names = [name.removeprefix(RUNNER_PREFIX) for name in (before, after)]
    if names != [before, after] or set(names) <= set(runners["runner"]):
        for name in names:
            require("runner", name, runners["runner"].to_list())
        if runner:
            raise BenchhouseError("--runner does not go with a comparison of two runners")
        _ask(
            connection,
            runners,
            "runner_ends",
            before_runner=names[0],
            after_runner=names[1],
            ref=at,
        )
        refs = {"after": at, "before": at}
    else:
        if at:
            raise BenchhouseError(
                f"--at needs two runners, such as {listed(runners['runner'][:2])}"
            )
        _ask(connection, runners, "commit_ends", before_ref=before, after_ref=after)
        refs = {"before": before, "after": after}
    for side, ref in refs.items():
        if ref and not fetch(connection, f"select 1 from ends where {side} is not null").height:
            raise _unknown_ref(connection, ref)
    connection.execute("delete from ends where runner != ?", [runner])
    sql = "select distinct project from ends where analysis.are_comparable(before, after)"
    if projects := fetch(connection, sql)["project"].to_list():
        chosen = only_project(projects, f"{before} to {after}")
        connection.execute("delete from ends where project != ?", [chosen])
    notes = fetch(connection, sql_text("queries/comparison_notes"))["note"].to_list()
    connection.execute("create temp table changes as from analysis.compare_ends('ends')")
    return _collect(connection, notes, f"no runner measured both {before} and {after}")


def compare_pull_request(
    connection: DuckDBPyConnection, pr: int, *, project: str | None, runner: str | None
) -> Comparison:
    require_runner(connection, project, runner)
    check(connection, partial(submit_pull_request, pr=pr, project=project, runner=runner))
    connection.execute(f"create temp table changes as {sql_text('queries/pull/changes')}")
    notes = fetch(connection, sql_text("queries/pull/notes"))["note"].to_list()
    return _collect(connection, notes, f"pull request {pr} has no values")


def _ask(
    connection: DuckDBPyConnection, runners: pl.DataFrame, macro: str, **asked: str | None
) -> None:
    columns = "".join(f", ${name}::varchar as {name}" for name in asked)
    connection.execute(
        f"create temp table asked as select unnest($projects::varchar[]) as project{columns}",
        {"projects": runners["project"].unique().to_list(), **asked},
    )
    connection.execute(f"create temp table ends as from analysis.{macro}('asked')")


def _collect(connection: DuckDBPyConnection, notes: list[str], lack: str) -> Comparison:
    results = fetch(connection, sql_text("queries/comparison_rows"))
    if results.is_empty():
        raise BenchhouseError(f"nothing to compare: {'; '.join(notes[:3]) or lack}")
    sums = fetch(
        connection, "from analysis.summed_changes('changes') order by change_pct, 1, 2, 3, 4, 5"
    ).drop("pair")
    is_whole = pl.col("family").is_null()
    suites = sums.filter(is_whole).drop("family").sort("runner", "environment", "metric")
    return Comparison(results, sums.filter(~is_whole), suites, notes)


def _unknown_ref(connection: DuckDBPyConnection, ref: str) -> BenchhouseError:
    sql = "select distinct name from store.git_refs semi join asked using (project) order by name"
    names = fetch(connection, sql)["name"].to_list()
    if ref in names:
        return BenchhouseError(f"the warehouse cannot place {ref} among the measured commits")
    if near := get_close_matches(ref, names):
        hint = f"did you mean {' or '.join(near)}?"
    else:
        hint = "`benchhouse ingest --git DIR` stores a clone's tags, branches and commits"
    return BenchhouseError(
        f"{ref!r} is no tag, branch, commit, date (such as 2025-01-31) or runner that the warehouse"
        f" can place; {hint}"
    )
