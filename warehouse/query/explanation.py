"""Everything that is known of one incident or improvement."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.context.shas import SHORTEST_SHA

from ..config import Config
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import lookup
from .questions import with_sparklines

# As the views of these names have them, but for gains too.
_EVIDENCE = "incident_id, rank, cause, is_for, is_decisive, statement"
_SUSPECTS = "incident_id, rank, commit_sha, pr, title, is_measured, touches, reason, is_cleared"


@dataclass(frozen=True)
class Explanation:
    incident: dict[str, Any]  # its row of `incidents`, `improvements` or `withdrawn_incidents`
    drops: pl.DataFrame  # the series that moved most, with the points `before` and `after`
    evidence: pl.DataFrame
    suspects: pl.DataFrame
    runs: pl.DataFrame  # for each runner, when those on either side ran and how they differed
    upstream: pl.DataFrame  # the commits that projects installed from main gained between them
    profile: pl.DataFrame  # its rows of `profile_changes`
    next_step: dict[str, Any]  # its row of `next_steps`, if it has one


def explain(config: Config, incident: int | str) -> Explanation:
    """An incident, or the improvement at a commit, with its evidence and its suspects."""
    with reading(config.db) as connection:
        row = _row_of(connection, str(incident))
        key = {"incident": row["incident_id"]}

        def rows(source: str, columns: str = "*", order: str = "all") -> pl.DataFrame:
            sql = f"select {columns} from {source} where incident_id = $incident order by {order}"
            return fetch(connection, sql, key)

        moves = fetch(connection, sql_text("queries/explain/moves"), key)
        return Explanation(
            incident=row,
            drops=with_sparklines(connection, moves),
            evidence=rows("analysis.evidence", _EVIDENCE),
            suspects=rows("analysis.suspects", _SUSPECTS),
            runs=fetch(connection, sql_text("queries/explain/runs"), key),
            upstream=rows(
                "analysis.upstream_commits",
                "upstream, sha as commit_sha, committed_at, title",
                "upstream, committed_at desc",
            ).drop_nulls("commit_sha"),
            profile=rows("v1.profile_changes", order="growth_pct desc"),
            next_step=next(rows("v1.next_steps").iter_rows(named=True), {}),
        )


def _row_of(connection: DuckDBPyConnection, subject: str) -> dict[str, Any]:
    if subject.isascii() and subject.isdigit() and len(subject) < SHORTEST_SHA:
        for source in (sql_text("queries/incident_details"), "from v1.withdrawn_incidents"):
            sql = f"from ({source}) where incident_id = ?"
            for row in fetch(connection, sql, [int(subject)]).iter_rows(named=True):
                return row
        lookup.require_incident(connection, int(subject))
    gains = fetch(connection, sql_text("queries/explain/gains"), {"commit": subject.lower()})
    if gains.is_empty() or len(subject) < 4:
        known = fetch(
            connection, "select left(commit_sha, 7) from v1.improvements order by commit_order desc"
        )
        raise lookup.unknown("improvement at", subject, known.to_series().drop_nulls())
    return gains.row(0, named=True)
