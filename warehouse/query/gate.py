"""The gate: judging a pull request against history, with no later data and nothing stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import DEFAULT_NAME, Batch, Run
from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..load.staging import stage
from ..store.connecting import reading

SHORT_HISTORY = 8
RUN_SCHEMA = pl.Schema(
    {
        "run_key": pl.Int32,
        "lane_key": pl.Int32,
        "project": pl.String,
        "runner": pl.String,
        "environment": pl.String,
        "pr": pl.Int32,
        "commit_sha": pl.String,
        "base_sha": pl.String,
        "same_host": pl.Boolean,
    }
)

Lane = tuple[int, str, str, str]  # its key, project, runner and environment


@dataclass(frozen=True)
class Check:
    passed: bool
    results: pl.DataFrame  # one row per result, worst first
    suites: pl.DataFrame  # one row per run
    warnings: list[str]


def check(
    config: Config,
    *,
    pr: int | None = None,
    inputs: Iterable[Iterable[Batch]] | None = None,
    project: str | None = None,
    runner: str | None = None,
    accept: Sequence[str] = (),
) -> Check:
    """Judge `inputs` or, without them, the stored runs of pull request `pr`."""
    with reading(config.db) as connection:
        if inputs is None:
            _submit_pull_request(connection, pr, project, runner)
            warnings = []
        else:
            warnings = _submit_files(connection, inputs)
        connection.execute(sql_text("gate/results"), {"accept": list(accept)})
        connection.execute(sql_text("gate/suites"))
        results = fetch(connection, sql_text("gate/worst_first"))
        suites = fetch(connection, "select * exclude (run_key) from suites order by all")
        warnings += _blind_spots(connection)
    if results["adjusted_change_pct"].count() == 0:
        raise BenchhouseError(
            "nothing to judge: no result has both a value and a history in the warehouse;"
            " ingest some runs of main first"
        )
    passed = "regression" not in {*results["verdict"], *suites["verdict"]}
    return Check(passed, results, suites, warnings)


def _blind_spots(connection: DuckDBPyConnection) -> list[str]:
    short_histories = connection.execute(
        "select distinct runner, history_points from suites where history_points < ? order by all",
        [SHORT_HISTORY],
    ).fetchall()
    return [
        f"the history of {runner} is too short ({points} of {SHORT_HISTORY} commits) for any but"
        " large slowdowns to show"
        for runner, points in short_histories
    ] + [
        f"{runner}: no result for {tests} of the tests that main has, such as {example}"
        for runner, tests, example in connection.sql(sql_text("gate/missing")).fetchall()
    ]


def _submit_pull_request(
    connection: DuckDBPyConnection, pr: int | None, project: str | None, runner: str | None
) -> None:
    wanted = {"pr": pr, "project": project, "runner": runner}
    connection.execute(sql_text("gate/from_pull_request"), wanted)
    projects = fetch(connection, "select distinct project from submitted order by all")["project"]
    if projects.is_empty():
        where = "".join(f" for {name}" for name in (project, runner) if name)
        raise BenchhouseError(
            f"nothing to judge: the warehouse has no results of pull request {pr}{where};"
            " ingest or sync them first, or give `check` the file"
        )
    if len(projects) > 1:
        raise BenchhouseError(
            f"pull request {pr} is in {', '.join(projects)}; choose one with --project"
        )


def _submit_files(connection: DuckDBPyConnection, inputs: Iterable[Iterable[Batch]]) -> list[str]:
    staged = stage(connection, inputs)
    if staged.errors:
        raise staged.errors[0]
    lanes: list[Lane] = connection.sql("from store.lanes order by project, runner").fetchall()
    runs = [
        (key, *_lane_of(run, lanes), run.pr, run.commit_sha, run.base_sha, run.same_host)
        for key, run in staged.batch.runs.items()
    ]
    with registered(connection, "incoming", pl.DataFrame(runs, RUN_SCHEMA, orient="row")):
        connection.execute(sql_text("gate/from_files"))
    return staged.batch.warnings + [
        f"{reject.source}:{reject.line or 1}: not judged: {reject.reason}"
        for reject in staged.batch.rejects
    ]


def _lane_of(run: Run, lanes: list[Lane]) -> Lane:
    """The run's history. A name that the file leaves out may be any, if that leaves no choice."""
    names = (run.project, run.runner, run.environment)
    matches = [lane for lane in lanes if lane[1:] == names] or [
        lane
        for lane in lanes
        if all(name in (DEFAULT_NAME, own) for name, own in zip(names, lane[1:], strict=True))
    ]
    if len(matches) == 1:
        return matches[0]
    known = "; ".join(" ".join(filter(None, lane[1:])) for lane in (matches or lanes)[:10])
    raise BenchhouseError(
        f"{run.source}: nothing to judge it against, as no one history is project {run.project}"
        f" on runner {run.runner}; name one with --project and --runner (there is: {known})"
    )
