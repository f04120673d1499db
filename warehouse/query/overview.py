"""What `regressions` shows around its rows: the incidents, their suspects and what is left out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import questions
from .charts import with_sparklines
from .questions import Filters

INCIDENTS_IN_FULL = 10
TESTS_PER_RUNNER = 10
TESTS_PER_INCIDENT = 20
SPARKLINE_REACH = 24


@dataclass(frozen=True)
class Overview:
    series: pl.DataFrame  # a summary of each one in the project and on the runner
    slowdowns: pl.DataFrame  # as `questions.slowdowns` gives them, but stale ones are not chosen
    listed: pl.DataFrame  # those to show, with the points `before` and `after` the change
    incidents: pl.DataFrame  # of the chosen slowdowns, and whether to show each `in_full`
    stopped: pl.DataFrame
    branch: str | None  # other than main, whose slowdowns belong to no incident


def overview(db: Path, filters: Filters) -> Overview:
    project, runner = filters.get("project"), filters.get("runner")
    with reading(db) as connection:
        rows = questions.slowdowns(connection, filters)
        branch = questions.side_branch(connection, filters.get("branch"), project, runner)
        if not (filters.get("include_closed") or filters.get("incident")):
            is_folded = pl.col("is_stale") & (pl.col("status") == "open")
            rows = rows.with_columns(pl.col("is_chosen") & ~is_folded)
        incidents = (
            fetch(connection, sql_text("queries/incident_details"))
            .join(rows.filter("is_chosen"), "incident_id", "semi")
            .sort("rank")
            .with_columns(in_full=pl.int_range(pl.len()) < INCIDENTS_IN_FULL)
        )
        is_listed = pl.col("is_chosen")
        if filters.get("incident") is None:
            in_full = incidents.filter("in_full")["incident_id"].to_list()
            is_listed &= pl.col("incident_id").is_in(in_full) & (pl.col("verdict") != "suite_wide")
            is_listed &= is_listed.cum_sum().over("incident_id", "runner") <= TESTS_PER_RUNNER
            is_listed &= is_listed.cum_sum().over("incident_id") <= TESTS_PER_INCIDENT
        lane = {"project": project, "runner": runner}
        return Overview(
            series=questions.summaries(connection, project, runner, branch),
            slowdowns=rows,
            listed=with_sparklines(connection, rows.filter(is_listed), SPARKLINE_REACH),
            incidents=incidents,
            stopped=fetch(connection, sql_text("queries/stopped"), lane),
            branch=branch,
        )


def findings(db: Path) -> dict[str, Any]:
    """What `ingest` says it found: the open incidents, and the longest history."""
    with reading(db) as connection:
        return fetch(connection, sql_text("queries/findings")).row(0, named=True)
