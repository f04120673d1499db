"""The everyday questions, as filters on the published views.

They stay quick on a large warehouse by finding names in the views that have a row per series, and
asking the large views only for those.
"""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TypedDict, Unpack

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import lookup

SERIES = ["project", "runner", "environment", "test_id", "metric"]
ONLY_MAIN_HAS_INCIDENTS = "only main has incidents: ask for a branch's regressions instead"


class Filters(TypedDict, total=False):
    """Which slowdowns to give. Without any, those that need action."""

    project: str | None
    runner: str | None
    verdicts: str | Sequence[str]  # noisy and recovered slowdowns are given when named here
    since: date | None  # inclusive, as is `until`; both leave out what has no date
    until: date | None
    incident: int | None  # whatever its status
    include_closed: bool  # also what is acknowledged, muted or recovered
    branch: str | None  # other than main, whose slowdowns belong to no incident


def regressions(db: Path, **filters: Unpack[Filters]) -> pl.DataFrame:
    """Rows of `v1.regressions`, with a `status`, in the order of their incidents' ranks."""
    with reading(db) as connection:
        return slowdowns(connection, filters).filter("is_chosen").drop("is_chosen", "is_wanted")


def incidents(db: Path, **filters: Unpack[Filters]) -> pl.DataFrame:
    """The rows of `v1.incidents` that those belong to."""
    with reading(db) as connection:
        rows = slowdowns(connection, filters)
        if side_branch(
            connection, filters.get("branch"), filters.get("project"), filters.get("runner")
        ):
            raise BenchhouseError(ONLY_MAIN_HAS_INCIDENTS)
        ids = rows.filter("is_chosen").select("incident_id")
        return fetch(connection, "from v1.incidents order by rank").join(ids, "incident_id", "semi")


def noise(db: Path, project: str | None, runner: str | None) -> pl.DataFrame:
    """Rows of `v1.test_noise`, noisiest first, with each test's `short_id`."""
    with reading(db) as connection:
        require_history(connection, project, runner)
        columns = [*fetch(connection, "from v1.test_noise limit 0").columns, "short_id"]
        ranked = summaries(connection, project, runner).sort(
            "is_noise_assumed", -pl.col("detectable_pct"), -pl.col("noise_pct"), maintain_order=True
        )
        return ranked.rename({"noise_reason": "reason"}).select(columns)


def trend(
    db: Path,
    test: str,
    *,
    project: str | None = None,
    runner: str | None = None,
    metric: str | None = None,
    branch: str | None = None,
) -> pl.DataFrame:
    """Rows of `v1.trends` for the test with that name or, failing one, the tests that match."""
    with reading(db) as connection:
        branch = side_branch(connection, branch, project, runner)
        series = series_matching(connection, test, project, runner, metric, branch)
        return points_of(connection, series, branch)


def points_of(
    connection: DuckDBPyConnection, series: pl.DataFrame, branch: str | None
) -> pl.DataFrame:
    if branch is None:
        rows = rows_of(connection, series, "from v1.trends", {})
    else:
        sql = "from v1.branch_trends where branch = $branch"
        rows = rows_of(connection, series, sql, {"branch": branch})
    return rows.sort(*SERIES, "position")


def side_branch(
    connection: DuckDBPyConnection, name: str | None, project: str | None, runner: str | None
) -> str | None:
    """The branch that the name stands for, or None if that is main."""
    if name is None:
        return None
    lookup.require_runner(connection, project, runner)
    known = fetch(
        connection, sql_text("queries/branch_names"), {"project": project, "runner": runner}
    )
    name = name.removeprefix("refs/heads/")
    if name in known.filter(is_main=False)["branch"]:
        return name
    if name not in known["branch"]:
        raise lookup.unknown("branch", name, ["main", *known.filter(is_main=False)["branch"]])
    return None


def require_history(
    connection: DuckDBPyConnection, project: str | None, runner: str | None
) -> None:
    """An empty answer must mean that nothing was found, never that there was nothing to search."""
    lookup.require_runner(connection, project, runner)
    lane = {"project": project, "runner": runner}
    if not fetch(connection, sql_text("queries/has_history"), lane).item():
        place = " on ".join(filter(None, lane.values())) or "this warehouse"
        raise BenchhouseError(
            f"there is no history of main for {place}:"
            " ingest runs of main, or pull requests with their baselines"
        )


def slowdowns(connection: DuckDBPyConnection, filters: Filters) -> pl.DataFrame:
    """The lanes' slowdowns. `is_wanted` meets the filters, and `is_chosen` is also not closed."""
    names = Filters.__annotations__.keys()
    if unknown := filters.keys() - names:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    project, runner = filters.get("project"), filters.get("runner")
    branch = side_branch(connection, filters.get("branch"), project, runner)
    if branch is None:
        require_history(connection, project, runner)
    elif filters.get("incident") is not None:
        raise BenchhouseError(ONLY_MAIN_HAS_INCIDENTS)
    lookup.require_incident(connection, filters.get("incident"))
    verdicts = lookup.several(filters.get("verdicts", ()))
    for verdict in verdicts:
        lookup.require("verdict", verdict, lookup.VERDICTS)
    since, until = filters.get("since"), filters.get("until")
    if since and until and since > until:
        raise BenchhouseError(f"--since {since} is after --until {until}")
    parameters = {name: filters.get(name) for name in names} | {
        "verdicts": verdicts,
        "branch": branch,
    }
    return fetch(connection, sql_text("queries/slowdowns"), parameters)


def series_matching(
    connection: DuckDBPyConnection,
    test: str,
    project: str | None,
    runner: str | None,
    metric: str | None,
    branch: str | None,
) -> pl.DataFrame:
    """The summaries of the series that `test` names exactly or, if there are none, matches."""
    if branch is None:
        require_history(connection, project, runner)
    series = summaries(connection, project, runner, branch, test)
    test_ids = series["test_id"].unique()
    exact = [test_id for test_id in test_ids if lookup.is_named(test_id, test)]
    exact = [test] if test in exact and "::" in test else exact
    found = series.filter(pl.col("test_id").is_in(exact) if exact else "is_match")
    if found.is_empty():
        raise lookup.no_such_test(test, series)
    lookup.require("metric", metric, found["metric"].to_list())
    return found.filter(metric=metric) if metric else found


def summaries(
    connection: DuckDBPyConnection,
    project: str | None,
    runner: str | None,
    branch: str | None = None,
    pattern: str = "",
) -> pl.DataFrame:
    parameters = {"project": project, "runner": runner, "branch": branch, "pattern": pattern}
    return fetch(connection, sql_text("queries/series_summaries"), parameters)


def rows_of(
    connection: DuckDBPyConnection, series: pl.DataFrame, sql: str, parameters: dict[str, object]
) -> pl.DataFrame:
    """A large query's rows for some series. Only constants reach the scan beneath its windows."""
    names = {column: series[column].unique().to_list() for column in SERIES}
    conditions = " and ".join(f"{column} in ${column}" for column in SERIES)
    rows = fetch(connection, f"from ({sql}) where {conditions}", parameters | names)
    return rows.join(series.select(SERIES), SERIES, how="semi")
