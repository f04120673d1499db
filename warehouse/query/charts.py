"""The points that the terminal draws: whole histories, and sparklines around a change."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import questions

MOST_CHARTS = 4
MOST_TRENDS_LISTED = 40


@dataclass(frozen=True)
class Chart:
    series: dict[str, Any]
    points: pl.DataFrame
    events: pl.DataFrame  # changes and annotations


@dataclass(frozen=True)
class Matches:
    """Too many series to chart."""

    series: pl.DataFrame
    listed: pl.DataFrame  # the first ones, with all their points in `after`


def charts(
    db: Path,
    test: str,
    project: str | None,
    runner: str | None,
    metric: str | None,
    branch: str | None,
) -> list[Chart] | Matches:
    with reading(db) as connection:
        branch = questions.side_branch(connection, branch, project, runner)
        series = questions.series_matching(connection, test, project, runner, metric, branch)
        if series.height > MOST_CHARTS:
            first = series.head(MOST_TRENDS_LISTED).with_columns(position=0)
            return Matches(series, with_sparklines(connection, first, sys.maxsize, branch))
        points = questions.points_of(connection, series, branch)
        events = questions.rows_of(
            connection, series, sql_text("queries/series_events"), {"branch": branch}
        )
    found = []
    for row in series.iter_rows(named=True):
        key = {column: row[column] for column in questions.SERIES}
        own_events = events.filter(**key).sort("position", "event")
        found.append(Chart(row, points.filter(**key), own_events))
    return found


def with_sparklines(
    connection: DuckDBPyConnection, rows: pl.DataFrame, reach: int, branch: str | None = None
) -> pl.DataFrame:
    """The rows, each with up to `reach` points `before` its position and `after`."""
    key = [*questions.SERIES, "position"]
    with registered(connection, "wanted", rows.select(key).unique()):
        lines = fetch(
            connection, sql_text("queries/sparklines"), {"reach": reach, "branch": branch}
        )
    return rows.join(lines, key, maintain_order="left")
