"""What the terminal shows around the rows of an answer: its context, and the points to draw."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse import questions
from benchhouse.questions import Filters
from benchhouse.sqlfiles import sql_text
from benchhouse.store import reading

INCIDENTS_IN_FULL = 10
TESTS_PER_RUNNER = 10
MOST_SPARKLINES = 150
MOST_CHARTS = 4
MOST_TRENDS_LISTED = 40


@dataclass(frozen=True)
class Briefing:
    series: pl.DataFrame  # a summary of each one in the project and on the runner
    slowdowns: pl.DataFrame  # as `questions.slowdowns` gives them, and `is_listed`
    incidents: pl.DataFrame  # of the chosen slowdowns
    points: pl.DataFrame  # of the first listed ones


@dataclass(frozen=True)
class Histories:
    series: pl.DataFrame
    points: pl.DataFrame  # of the first MOST_TRENDS_LISTED
    events: pl.DataFrame  # changes and annotations; empty when there are too many series to chart


def briefing(db: Path, filters: Filters) -> Briefing:
    with reading(db) as connection:
        rows = questions.slowdowns(connection, filters)
        incidents = questions.incidents_of(connection, rows.filter("is_chosen"))
        is_listed = pl.col("is_chosen")
        if filters.get("incident") is None:
            in_full = incidents["incident_id"].head(INCIDENTS_IN_FULL).to_list()
            is_listed &= pl.col("incident_id").is_in(in_full) & (pl.col("verdict") != "suite_wide")
            is_listed &= is_listed.cum_sum().over("incident_id", "runner") <= TESTS_PER_RUNNER
        rows = rows.with_columns(is_listed=is_listed.fill_null(False))
        drawn = rows.filter("is_listed").head(MOST_SPARKLINES)
        return Briefing(
            series=questions.summaries(connection, filters.get("project"), filters.get("runner")),
            slowdowns=rows,
            incidents=incidents,
            points=_points(connection, drawn),
        )


def histories(
    db: Path, test: str, project: str | None, runner: str | None, metric: str | None
) -> Histories:
    with reading(db) as connection:
        series = questions.series_matching(connection, test, project, runner, metric)
        charted = series if series.height <= MOST_CHARTS else series.clear()
        return Histories(
            series=series,
            points=_points(connection, series.head(MOST_TRENDS_LISTED)),
            events=questions.rows_of(connection, sql_text("queries/series_events"), charted),
        )


def _points(connection: DuckDBPyConnection, series: pl.DataFrame) -> pl.DataFrame:
    points = questions.rows_of(connection, sql_text("queries/series_points"), series)
    return points.sort("position")
