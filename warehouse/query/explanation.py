"""Everything that is known of one incident."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import lookup
from .charts import with_sparklines
from .overview import SPARKLINE_REACH


@dataclass(frozen=True)
class Explanation:
    incident: dict[str, Any]  # its row of `incidents`
    drops: pl.DataFrame  # the worst that it counts, with the points `before` and `after`
    evidence: pl.DataFrame
    suspects: pl.DataFrame
    is_narrowed: bool  # whether few enough suspects are left to name some
    runs: pl.DataFrame  # for each runner, when those on either side ran and how they differed
    upstream: pl.DataFrame  # the commits that projects installed from main gained between them
    next_step: dict[str, Any]  # its row of `next_steps`


def explain(db: Path, incident: int) -> Explanation:
    with reading(db) as connection:
        lookup.require_incident(connection, incident)

        def view(name: str) -> pl.DataFrame:
            return fetch(connection, f"from v1.{name} where incident_id = ?", [incident])

        def query(name: str) -> pl.DataFrame:
            return fetch(connection, sql_text(f"queries/{name}"), {"incident": incident})

        prime = fetch(connection, sql_text("queries/prime_suspects"))
        return Explanation(
            incident=view("incidents").row(0, named=True),
            drops=with_sparklines(connection, query("worst_drops"), SPARKLINE_REACH),
            evidence=view("evidence").sort("rank"),
            suspects=view("suspects").sort("rank"),
            is_narrowed=prime.filter(incident_id=incident)["is_narrowed"].item(),
            runs=query("flanking_runs"),
            upstream=query("upstream_gains"),
            next_step=view("next_steps").row(0, named=True),
        )
