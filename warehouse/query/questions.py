"""The everyday questions: what got slower, what is noisy, and how a test has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypedDict, Unpack

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import lookup

SERIES = ["project", "runner", "environment", "test_id", "metric"]
ONLY_MAIN_HAS_INCIDENTS = "only main has incidents: ask for a branch's regressions instead"
INCIDENTS_IN_FULL = 10
TESTS_PER_INCIDENT = 10  # and as many that belong to none
TESTS_IF_SUITE_WIDE = 3
SPARKLINE_REACH = 8  # commits on each side of a change
MOST_HISTORIES = 40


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


@dataclass(frozen=True)
class Overview:
    filters: Filters
    branch: str | None  # other than main
    projects: pl.DataFrame  # how much of each is measured
    slowdowns: pl.DataFrame  # `is_wanted` meets the filters, and `is_chosen` is also not closed
    listed: pl.DataFrame  # the worst of the chosen, with their values `before` and `after`
    incidents: pl.DataFrame  # of the chosen, and whether to show each `in_full`
    concerns: pl.DataFrame  # by `section`: drifting or stopped


@dataclass(frozen=True)
class Digest:
    since: date
    projects: pl.DataFrame  # how much of each was measured
    items: pl.DataFrame  # by `section`: new, fixed, still_open, faster, drifting or stopped


@dataclass(frozen=True)
class Histories:
    series: pl.DataFrame  # a summary of each one that matches
    points: pl.DataFrame  # of the first MOST_HISTORIES
    events: pl.DataFrame  # their changes and annotations


class Scope:
    """A project, runner and branch that have a history. None stands for all, or for main."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        project: str | None = None,
        runner: str | None = None,
        branch: str | None = None,
        since: date | None = None,
    ) -> None:
        lookup.require_runner(connection, project, runner)
        self.connection, self._names = connection, {"project": project, "runner": runner}
        self.branch = self._side_branch(branch.removeprefix("refs/heads/")) if branch else None
        self.projects = self.ask("coverage", branch=self.branch, since=since)
        # An empty answer must mean that nothing was found, never that there was nothing to search.
        if self.projects.is_empty():
            place = " on ".join(filter(None, [project, runner])) or "this warehouse"
            raise BenchhouseError(
                f"there is no history of main for {place}:"
                " ingest runs of main, or pull requests with their baselines"
            )

    def ask(self, name: str, **parameters: object) -> pl.DataFrame:
        return fetch(self.connection, sql_text(f"queries/{name}"), parameters | self._names)

    def _side_branch(self, name: str) -> str | None:
        known = self.ask("branch_names")
        lookup.require("branch", name, known["branch"].to_list())
        return name if name in known.filter(is_main=False)["branch"] else None


def regressions(config: Config, **filters: Unpack[Filters]) -> pl.DataFrame:
    """The slowdowns that need action, with a `status`, in the order of their incidents' ranks."""
    with reading(config.db) as connection:
        _, rows = _slowdowns(connection, filters)
        return rows.filter("is_chosen").drop("is_chosen", "is_wanted", "short_id")


def incidents(config: Config, **filters: Unpack[Filters]) -> pl.DataFrame:
    """The incidents that the slowdowns of `regressions` belong to."""
    with reading(config.db) as connection:
        scope, rows = _slowdowns(connection, filters)
        if scope.branch:
            raise BenchhouseError(ONLY_MAIN_HAS_INCIDENTS)
        ranked = fetch(connection, "from v1.incidents order by rank")
        return ranked.join(rows.filter("is_chosen"), "incident_id", "semi", maintain_order="left")


def overview(config: Config, **filters: Unpack[Filters]) -> Overview:
    """The same rows with what a person needs around them. Stale incidents count as closed."""
    with reading(config.db) as connection:
        scope, rows = _slowdowns(connection, filters)
        if not (filters.get("include_closed") or filters.get("incident")):
            is_stale = pl.col("is_stale") & (pl.col("status") == "open")
            rows = rows.with_columns(pl.col("is_chosen") & ~is_stale)
        chosen = rows.filter("is_chosen")
        ranked = fetch(connection, sql_text("queries/incident_details"))
        ranked = ranked.join(chosen, "incident_id", "semi", maintain_order="left")
        ranked = ranked.with_columns(in_full=pl.int_range(pl.len()) < INCIDENTS_IN_FULL)
        listed = chosen.join(
            ranked.filter(in_full=False), "incident_id", "anti", maintain_order="left"
        )
        if not filters.get("incident"):
            is_suite_wide = pl.col("verdict") == "suite_wide"
            most = pl.when(is_suite_wide).then(TESTS_IF_SUITE_WIDE).otherwise(TESTS_PER_INCIDENT)
            listed = listed.filter(pl.int_range(pl.len()).over("incident_id") < most)
        listed = with_sparklines(connection, listed, scope.branch)
        concerns = scope.ask("concerns")
        return Overview(filters, scope.branch, scope.projects, rows, listed, ranked, concerns)


def _slowdowns(connection: DuckDBPyConnection, filters: Filters) -> tuple[Scope, pl.DataFrame]:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    since, until, incident = filters.get("since"), filters.get("until"), filters.get("incident")
    scope = Scope(
        connection, filters.get("project"), filters.get("runner"), filters.get("branch"), since
    )
    if scope.branch and incident is not None:
        raise BenchhouseError(ONLY_MAIN_HAS_INCIDENTS)
    if since and until and since > until:
        raise BenchhouseError(f"--since {since} is after --until {until}")
    lookup.require_incident(connection, incident)
    verdicts = lookup.several(filters.get("verdicts", ()))
    for verdict in verdicts:
        lookup.require("verdict", verdict, lookup.VERDICTS)
    given = {name: filters.get(name) for name in ("since", "until", "incident", "include_closed")}
    return scope, scope.ask("slowdowns", verdicts=verdicts, branch=scope.branch, **given)


def with_sparklines(
    connection: DuckDBPyConnection, rows: pl.DataFrame, branch: str | None = None
) -> pl.DataFrame:
    """The rows, each with its series' values `before` its position and `after`."""
    with registered(connection, "wanted", rows.select(*SERIES, "position").with_row_index("place")):
        parameters = {"reach": SPARKLINE_REACH, "branch": branch}
        return rows.hstack(fetch(connection, sql_text("queries/sparklines"), parameters))


def digest(config: Config, since: date, *, project: str | None = None) -> Digest:
    """What is new, fixed, still open and faster, from that day on."""
    with reading(config.db) as connection:
        scope = Scope(connection, project, since=since)
        news = fetch(connection, sql_text("queries/digest"), {"since": since, "project": project})
        items = pl.concat([news, scope.ask("concerns")], how="diagonal_relaxed")
        return Digest(since, scope.projects, items.sort("project", maintain_order=True))


def noise(
    config: Config,
    *,
    project: str | None = None,
    runner: str | None = None,
    limit: int | None = None,
) -> pl.DataFrame:
    """Each series' noise, noisiest first."""
    with reading(config.db) as connection:
        return Scope(connection, project, runner).ask("noise")[:limit]


def trend(
    config: Config,
    test: str,
    *,
    project: str | None = None,
    runner: str | None = None,
    metric: str | None = None,
    branch: str | None = None,
) -> pl.DataFrame:
    """The trend lines of the tests that match a substring or a glob."""
    with reading(config.db) as connection:
        scope = Scope(connection, project, runner, branch)
        return _points(scope, _series_matching(scope, test, metric))


def histories(config: Config, /, test: str, metric: str | None, **names: Any) -> Histories:
    """`names` are those of a `Scope`."""
    with reading(config.db) as connection:
        scope = Scope(connection, **names)
        series = _series_matching(scope, test, metric)
        first = series.head(MOST_HISTORIES)
        events = _rows_of(scope, first, sql_text("queries/series_events"))
        return Histories(series, _points(scope, first), events)


def _series_matching(scope: Scope, test: str, metric: str | None) -> pl.DataFrame:
    """The series that `test` names exactly or, if there are none, matches."""
    series = scope.ask("series_summaries", branch=scope.branch, pattern=test)
    exact = [test_id for test_id in series["test_id"].unique() if lookup.is_named(test_id, test)]
    exact = [test] if test in exact and "::" in test else exact
    found = series.filter(pl.col("test_id").is_in(exact) if exact else "is_match")
    if found.is_empty():
        raise lookup.no_such_test(test, series)
    lookup.require("metric", metric, found["metric"].to_list())
    return found.filter(metric=metric) if metric else found


def _points(scope: Scope, series: pl.DataFrame) -> pl.DataFrame:
    of_branch = "from v1.branch_trends where branch = $branch"
    of_main = "from v1.trends where $branch is null"
    return _rows_of(scope, series, of_branch if scope.branch else of_main)


def _rows_of(scope: Scope, series: pl.DataFrame, sql: str) -> pl.DataFrame:
    """A large query's rows for some series. Only constants reach the scan beneath its windows."""
    names = {column: series[column].unique().to_list() for column in SERIES}
    conditions = " and ".join(f"{column} in ${column}" for column in SERIES)
    narrowed = f"from ({sql}) where {conditions}"
    rows = fetch(scope.connection, narrowed, {"branch": scope.branch, **names})
    return rows.join(series, SERIES, "semi").sort(*SERIES, "position")
