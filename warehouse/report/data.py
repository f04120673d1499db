"""What the report shows, read from the published views by sql/report/*.sql."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from ..engine.sqlfiles import sql_text

_CATALOGUE_PARTS = ("lanes", "series", "incidents", "triage")
_CHART_KINDS = ("commits", "pulls", "test", "heatmap")


def read_catalogue(connection: DuckDBPyConnection) -> dict[str, object]:
    """What every page needs: each part is its query's rows, as objects."""
    catalogue: dict[str, object] = {"written_at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M")}
    for part in _CATALOGUE_PARTS:
        rows = connection.sql(sql_text(f"report/{part}")).set_alias("entry")
        catalogue[part] = [json.loads(row) for (row,) in rows.select("to_json(entry)").fetchall()]
    return catalogue


def chart_data(connection: DuckDBPyConnection) -> Iterator[tuple[str, list[str], str]]:
    """The kind, key and JSON text of each piece that a page loads only to draw it."""
    for kind in _CHART_KINDS:
        rows = connection.execute(sql_text(f"report/{kind}"))
        while row := rows.fetchone():
            *key, payload = row
            yield kind, key, payload
