"""What the terminal shows around the rows of an answer: its context, and the points to draw."""

import sys
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import questions
from .questions import Filters

INCIDENTS_IN_FULL = 10
TESTS_PER_RUNNER = 10
TESTS_PER_INCIDENT = 20
WIDEST_SPARKLINE = 24
MOST_CHARTS = 4
MOST_TRENDS_LISTED = 40


@dataclass(frozen=True)
class Briefing:
    series: pl.DataFrame  # a summary of each one in the project and on the runner
    slowdowns: pl.DataFrame  # as `questions.slowdowns` gives them, and whether each `is_listed`
    listed: pl.DataFrame  # those that are, with the points `before` and `after` the change
    incidents: pl.DataFrame  # of the chosen slowdowns


@dataclass(frozen=True)
class Charts:
    series: pl.DataFrame
    points: pl.DataFrame
    events: pl.DataFrame  # changes and annotations


@dataclass(frozen=True)
class Matches:
    """Too many series to chart."""

    series: pl.DataFrame
    listed: pl.DataFrame  # the first ones, with all their points in `after`


def briefing(db: Path, filters: Filters) -> Briefing:
    with reading(db) as connection:
        rows = questions.slowdowns(connection, filters)
        incidents = questions.incidents_of(connection, rows.filter("is_chosen"))
        is_listed = pl.col("is_chosen")
        if filters.get("incident") is None:
            in_full = incidents["incident_id"].head(INCIDENTS_IN_FULL).to_list()
            is_listed &= pl.col("incident_id").is_in(in_full) & (pl.col("verdict") != "suite_wide")
            is_listed &= is_listed.cum_sum().over("incident_id", "runner") <= TESTS_PER_RUNNER
            is_listed &= is_listed.cum_sum().over("incident_id") <= TESTS_PER_INCIDENT
        rows = rows.with_columns(is_listed=is_listed.fill_null(False))
        return Briefing(
            series=questions.summaries(connection, filters.get("project"), filters.get("runner")),
            slowdowns=rows,
            listed=_with_sparklines(connection, rows.filter("is_listed"), WIDEST_SPARKLINE),
            incidents=incidents,
        )


def histories(
    db: Path, test: str, project: str | None, runner: str | None, metric: str | None
) -> Charts | Matches:
    with reading(db) as connection:
        series = questions.series_matching(connection, test, project, runner, metric)
        if series.height > MOST_CHARTS:
            first = series.head(MOST_TRENDS_LISTED).with_columns(position=0)
            return Matches(series, _with_sparklines(connection, first, reach=sys.maxsize))
        points = questions.rows_of(connection, sql_text("queries/series_points"), series)
        events = questions.rows_of(connection, sql_text("queries/series_events"), series)
        return Charts(series, points.sort("position"), events.sort("position", "event"))


def _with_sparklines(
    connection: DuckDBPyConnection, rows: pl.DataFrame, reach: int
) -> pl.DataFrame:
    key = [*questions.SERIES, "position"]
    with registered(connection, "wanted", rows.select(key).unique()):
        lines = fetch(connection, sql_text("queries/sparklines"), {"reach": reach})
    return rows.join(lines, key, maintain_order="left")
