"""What the report shows, as sql/report/*.sql reads it. Each query has a `project` column."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from duckdb import (
    ColumnExpression,
    ConstantExpression,
    DuckDBPyConnection,
    DuckDBPyRelation,
)

from ..engine.sqlfiles import sql_text

_CATALOGUE_PARTS = ("lanes", "series", "incidents", "withdrawn", "stopped", "triage")
_FILE_KINDS = (
    "causes",
    "commits",
    "compare",
    "heatmap",
    "improvements",
    "means",
    "noise",
    "pull",
    "pulls",
    "scaling",
    "test",
)


def prepare(connection: DuckDBPyConnection) -> None:
    """Define what several queries share. It is temporary, so the warehouse is not changed."""
    for name in ("macros", "comparable"):
        connection.execute(sql_text(f"report/{name}"))


def read_catalogue(connection: DuckDBPyConnection, project: str | None) -> dict[str, object]:
    """What every page needs: each part is its query's rows, as objects."""
    catalogue: dict[str, object] = {"written_at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M")}
    for part in _CATALOGUE_PARTS:
        rows = _rows(connection, part, project).set_alias("entry")
        catalogue[part] = [json.loads(row) for (row,) in rows.select("to_json(entry)").fetchall()]
    return catalogue


def page_data(
    connection: DuckDBPyConnection, project: str | None
) -> Iterator[tuple[str, list[object], str]]:
    """The kind, key and JSON text of each piece that is loaded only by the pages that show it."""
    for kind in _FILE_KINDS:
        rows = _rows(connection, kind, project)
        # The payloads of a long history are too much to hold at once.
        result = connection.execute(rows.sql_query())
        while row := result.fetchone():
            *key, payload = row
            yield kind, key, payload


def _rows(connection: DuckDBPyConnection, name: str, project: str | None) -> DuckDBPyRelation:
    """A query's rows about one project or all. A row that names none applies to every project."""
    rows = connection.sql(sql_text(f"report/{name}"))
    if project is None:
        return rows
    owner = ColumnExpression("project")
    return rows.filter(owner.isnull() | (owner == ConstantExpression(project)))
